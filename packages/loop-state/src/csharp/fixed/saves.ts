// The C# that writes a save, and fits one to the model. It mirrors runtime/state.ts and restore.ts.
import { STATE_VERSION } from "../../runtime/state.ts";

export const SAVES: string = `
/// <summary>A difference between a save and the model as it is now.</summary>
public sealed class SaveChange
{
    /// <summary>"added", "gone", "renamed", "clamped", "returned" or "adjusted".</summary>
    public string Change;
    /// <summary>"pool", "trait", "count" or "edge".</summary>
    public string Kind;
    public string Id, Message;
    /// <summary>For a Pool or an edge, the amount that the change is about.</summary>
    public double Amount;
}

/// <summary>The run as JSON, in the form that the TypeScript package reads and writes.</summary>
public string Save()
{
    var save = Fields("version", ${STATE_VERSION}.0, "step", state[At.StepsTaken], "ended", HasEnded, "fired", savedFired ?? FiredIds());
    if (secure == null) save["seed"] = (double)runSeed;
    Dictionary<string, object> values = Fields(), traits = Fields(), counts = Fields();
    List<object> triggers = new List<object>(), amounts = new List<object>();
    for (int at = 0; at < PoolIds.Length; at++) values[PoolIds[at]] = state[at];
    foreach (TraitInfo trait in TraitInfos)
        traits[trait.Id] = trait.Keys == null ? state[trait.Place] : trait.Keys[(int)state[trait.Place]];
    foreach (CountInfo count in CountInfos) counts[count.Id] = state[count.Place];
    foreach (Parcel parcel in parcels)
    {
        EdgeInfo edge = EdgeInfos[parcel.Edge];
        if (edge.IsTrigger) triggers.Add(Fields("edgeId", edge.Id, "target", edge.Target, "deliveryStep", parcel.DueStep));
        else amounts.Add(Fields("edgeId", edge.Id, "target", edge.Target, "arrivalStep", parcel.DueStep, "amount", parcel.Amount));
    }
    save["values"] = values;
    save["triggerQueue"] = triggers;
    if (amounts.Count > 0) save["inTransit"] = amounts;
    PutUnlessEmpty(save, "traits", traits, "counts", counts, "kept", kept);
    return JsonText(save);
}

/// <summary>Checks a save, fits it to the model as it is now, and goes on from there.</summary>
public List<SaveChange> Load(string saved)
{
    string before = Save();
    try { return Fit(saved); }
    catch (ProblemException) { Fit(before); throw; }
}

// What patches left without a place in the model, and what had fired in a save that was loaded.
Dictionary<string, object> kept;
List<object> savedFired;
List<SaveChange> changes;

List<object> FiredIds()
{
    var order = new List<int>();
    for (int at = 0; at < lastFiring.Length; at++) if (lastFiring[at] > 0) order.Add(at);
    order.Sort((a, b) => a < NodeCount || b < NodeCount ? a - b : lastFiring[a] - lastFiring[b]);
    return order.ConvertAll(at => (object)FiringIds[at]);
}

List<SaveChange> Fit(string text)
{
    var save = As<Dictionary<string, object>>(ReadJson(text), "the save", "an object");
    if (save.ContainsKey("version") && !${STATE_VERSION}.0.Equals(save["version"]))
        throw BadSave("version", "version ${STATE_VERSION}, which this release reads");
    changes = new List<SaveChange>();
    var aside = MapIn(save, "kept");
    As<Dictionary<string, object>>(Find(save, "values"), "values", "an object");
    Dictionary<string, object> values = MapIn(save, "values"), keptValues = MapIn(aside, "values");
    Dictionary<string, object> traits = MapIn(save, "traits"), keptTraits = MapIn(aside, "traits");
    Dictionary<string, object> counts = MapIn(save, "counts"), keptCounts = MapIn(aside, "counts");
    Dictionary<string, object> excess = MapIn(aside, "excess"), renamed = Fields(), arriving = Fields();
    foreach (var map in new[] { values, keptValues, counts, keptCounts })
        foreach (string id in map.Keys) AmountIn(map, id);
    foreach (var map in new[] { traits, keptTraits })
        foreach (var entry in map)
            if (!(entry.Value is string || entry.Value is double && IsFinite((double)entry.Value))) throw BadSave(entry.Key, "a number or text");
    foreach (string id in excess.Keys)
        foreach (string key in new[] { "amount", "capacity" }) AmountIn(MapIn(excess, id), key);

    for (int at = 0; at < Renames.Length; at += 2)
    {
        string id = Renames[at], old = Renames[at + 1];
        if (!Rename(values, keptValues, old, id)) continue;
        renamed[old] = id;
        Move(excess, old, id);
        foreach (string total in new[] { "gained(", "spent(" }) Rename(counts, keptCounts, total + old + ")", total + id + ")");
        Report("renamed", "pool", id, "was " + Quote(old), 0);
    }
    for (int at = 0; at < CountRenames.Length; at += 2)
        if (Rename(counts, keptCounts, CountRenames[at + 1], CountRenames[at]))
            Report("renamed", "count", CountRenames[at], "was " + Quote(CountRenames[at + 1]), 0);

    if (save.ContainsKey("seed")) SetSeed((long)WholeIn(save, "seed", -LargestWhole));
    foreach (TraitInfo trait in TraitInfos)
    {
        object value = Take("trait", traits, keptTraits, trait.Id);
        int row = trait.Keys == null ? -1 : Array.IndexOf(trait.Keys, value);
        state[trait.Given] = row >= 0 ? row : trait.Keys == null && value is double ? (double)value : double.NaN;
        if (value == null) Report("added", "trait", trait.Id, "is new, and has been drawn", 0);
        else if (double.IsNaN(state[trait.Given])) Report("adjusted", "trait", trait.Id, "cannot be " + JsonText(value) + ", and was drawn again", 0);
    }
    KeepRest("trait", traits, keptTraits);
    Remember();
    Begin();
    state[At.StepsTaken] = WholeIn(save, "step", 0);
    state[At.HasEnded] = As<bool>(Find(save, "ended"), "ended", "true or false") ? 1 : 0;
    savedFired = As<List<object>>(Find(save, "fired"), "fired", "a list");
    foreach (object id in savedFired) As<string>(id, "fired", "text");

    parcels.Clear();
    FitParcels(save, "triggerQueue", renamed, arriving);
    if (save.ContainsKey("inTransit")) FitParcels(save, "inTransit", renamed, arriving);
    for (int at = 0; at < PoolIds.Length; at++)
    {
        string id = PoolIds[at];
        object held = Take("pool", values, keptValues, id);
        if (held == null) Report("added", "pool", id, "is new, at " + Show(state[at]), state[at]);
        state[at] = (double)(held ?? state[at]) + (double)(Find(arriving, id) ?? 0.0);
        arriving.Remove(id);
        FitCapacity(at, excess);
    }
    KeepRest("pool", values, keptValues);
    foreach (var entry in arriving) keptValues[entry.Key] = (double)(Find(keptValues, entry.Key) ?? 0.0) + (double)entry.Value;

    foreach (CountInfo count in CountInfos)
    {
        object value = Take("count", counts, keptCounts, count.Id);
        if (value == null && save.ContainsKey("version")) Report("added", "count", count.Id, "is new, at 0", 0);
        if (value != null) state[count.Place] = count.IsTotal ? (double)value : WholeIn(Fields(count.Id, value), count.Id, 0);
    }
    KeepRest("count", counts, keptCounts);
    kept = Fields();
    PutUnlessEmpty(kept, "values", keptValues, "excess", excess, "traits", keptTraits, "counts", keptCounts);
    return changes;
}

// An amount whose edge is gone arrives at once. A trigger on such an edge is dropped.
void FitParcels(Dictionary<string, object> save, string part, Dictionary<string, object> renamed, Dictionary<string, object> arriving)
{
    bool isTrigger = part == "triggerQueue";
    foreach (object item in As<List<object>>(Find(save, part), part, "a list"))
    {
        var entry = As<Dictionary<string, object>>(item, part, "a list of objects");
        string id = As<string>(Find(entry, "edgeId"), "edgeId", "text");
        string target = As<string>(Find(entry, "target") ?? id, "target", "text");
        var parcel = new Parcel
        {
            Edge = Array.FindIndex(EdgeInfos, edge => edge.Id == id && edge.IsTrigger == isTrigger),
            DueStep = WholeIn(entry, isTrigger ? "deliveryStep" : "arrivalStep", 0),
            Amount = isTrigger ? 1 : AmountIn(entry, "amount"),
        };
        if (parcel.Edge >= 0) Enqueue(parcel);
        else if (isTrigger) Report("gone", "edge", id, "is gone, and so is the trigger that was on its way", 0);
        else
        {
            Report("gone", "edge", id, "is gone or takes no time, so the " + Show(parcel.Amount) + " on it goes to " + Quote(target) + " now", parcel.Amount);
            target = (string)Find(renamed, target) ?? target;
            arriving[target] = (double)(Find(arriving, target) ?? 0.0) + parcel.Amount;
        }
    }
}

// What lies above the capacity is put aside, and comes back when the capacity is raised.
void FitCapacity(int at, Dictionary<string, object> excess)
{
    string id = PoolIds[at];
    var aside = MapIn(excess, id);
    double capacity = capacities[at], over = (double)(Find(aside, "amount") ?? 0.0);
    if (state[at] > capacity)
    {
        double cut = state[at] - capacity;
        Report("clamped", "pool", id, "holds at most " + Show(capacity) + ". The " + Show(cut) + " over that is kept in the save", cut);
        state[at] = capacity;
        over += cut;
    }
    else if (aside.Count > 0 && capacity > (double)aside["capacity"])
    {
        double back = Min(over, capacity - state[at]);
        if (back > 0) Report("returned", "pool", id, "has room again for " + Show(back), back);
        state[at] = Min(capacity, state[at] + back);
        over -= back;
    }
    if (over > 0) excess[id] = Fields("amount", over, "capacity", capacity);
    else excess.Remove(id);
}

void Report(string change, string kind, string id, string words, double amount)
{
    string message = "The " + (kind == "pool" ? "Pool" : kind) + " " + Quote(id) + " " + words + ".";
    changes.Add(new SaveChange { Change = change, Kind = kind, Id = id, Message = message, Amount = amount });
}

object Take(string kind, Dictionary<string, object> live, Dictionary<string, object> aside, string id)
{
    object value = Find(live, id) ?? Find(aside, id);
    if (!live.Remove(id) && aside.Remove(id))
        Report("returned", kind, id, "is back, with the " + JsonText(value) + " that was kept", kind == "pool" ? (double)value : 0);
    return value;
}

void KeepRest(string kind, Dictionary<string, object> live, Dictionary<string, object> aside)
{
    foreach (var entry in live)
    {
        aside[entry.Key] = entry.Value;
        Report("gone", kind, entry.Key, "is gone. Its " + JsonText(entry.Value) + " is kept in the save", kind == "pool" ? (double)entry.Value : 0);
    }
}

static bool Rename(Dictionary<string, object> live, Dictionary<string, object> aside, string old, string id)
{
    return !live.ContainsKey(id) && !aside.ContainsKey(id) && (Move(live, old, id) | Move(aside, old, id));
}

static bool Move(Dictionary<string, object> map, string old, string id)
{
    if (map.ContainsKey(old)) map[id] = map[old];
    return map.Remove(old);
}

static Dictionary<string, object> Fields(params object[] pairs)
{
    var map = new Dictionary<string, object>();
    for (int at = 0; at < pairs.Length; at += 2) map[(string)pairs[at]] = pairs[at + 1];
    return map;
}

static void PutUnlessEmpty(Dictionary<string, object> map, params object[] pairs)
{
    foreach (var entry in Fields(pairs))
        if (((Dictionary<string, object>)entry.Value).Count > 0) map[entry.Key] = entry.Value;
}

static object Find(Dictionary<string, object> map, string key)
{
    object value;
    return map.TryGetValue(key, out value) ? value : null;
}

static ProblemException BadSave(string key, string what)
{
    return new ProblemException("bad-state", key + ": Expected " + what + ".");
}

static TValue As<TValue>(object value, string key, string what)
{
    if (value is TValue) return (TValue)value;
    throw BadSave(key, what);
}

static Dictionary<string, object> MapIn(Dictionary<string, object> map, string key)
{
    return map.ContainsKey(key) ? As<Dictionary<string, object>>(map[key], key, "an object") : Fields();
}

static double AmountIn(Dictionary<string, object> map, string key)
{
    double value = As<double>(Find(map, key), key, "a number from 0");
    if (value >= 0 && IsFinite(value)) return value;
    throw BadSave(key, "a number from 0");
}

static double WholeIn(Dictionary<string, object> map, string key, double least)
{
    double value = As<double>(Find(map, key), key, "a whole number");
    if (value >= least && value <= LargestWhole && value == Math.Floor(value)) return value;
    throw BadSave(key, least == 0 ? "a whole number from 0" : "a whole number");
}
`;
