// The C# for a player's actions. It mirrors runtime/actions.ts.
export const ACTIONS: string = `
/// <summary>What an action did, or in a list, what it would cost and whether it would be taken.</summary>
public sealed class ActionResult
{
    /// <summary>What to pass to Act, such as "buy[sword]".</summary>
    public string Name;
    public string Label;
    public bool Ok { get { return Code == null; } }
    /// <summary>Why not: "cannot-pay", "not-allowed", "blocked" or "ended".</summary>
    public string Code;
    /// <summary>The same in words, such as "short of 120 gold".</summary>
    public string Message;
    /// <summary>If so, a list's Cost and Ok cover only what is certain.</summary>
    public bool DependsOnLuck;
    public readonly Dictionary<Pool, double> Cost = new Dictionary<Pool, double>();
    public readonly Dictionary<Pool, double> Missing = new Dictionary<Pool, double>();
    /// <summary>After Act, the net change of each Pool that changed.</summary>
    public readonly Dictionary<Pool, double> Changes = new Dictionary<Pool, double>();
}

/// <summary>Attempts an interactive rule or node now, and lets no time pass.</summary>
public ActionResult Act(ActionId action) { return Act(ActionIds[(int)action]); }

/// <summary>For a rule over whole numbers, as in "for: n in 1..5".</summary>
public ActionResult Act(ActionId action, long number)
{
    return Act(ActionIds[(int)action] + "[" + number.ToString(CultureInfo.InvariantCulture) + "]");
}

public ActionResult Act(string name)
{
    int action = FindAction(name);
    Open(action);
    if (HasEnded) return result;
    Remember();
    foreach (EdgeInfo edge in EdgeInfos) state[edge.Sent] = 0;
    try { RunAttempt(action); }
    catch (ProblemException) { Undo(); throw; }
    Dispatch();
    result.Cost.Clear();
    for (int at = 0; at < PoolIds.Length; at++)
        if (state[at] != backup[at]) result.Changes[(Pool)at] = state[at] - backup[at];
    return result;
}

/// <summary>Each action with its cost, and why it would be refused. It shows nothing of the luck to come.</summary>
public List<ActionResult> ListActions()
{
    var list = new List<ActionResult>();
    for (int action = 0; action < ActionInfos.Length; action++)
    {
        ActionInfo info = ActionInfos[action];
        Remember();
        if (info.HasElement) RunElements(action);
        double first = info.HasElement ? outputs[0] : 0, count = info.HasElement ? outputs[1] : 1;
        for (double at = 0; at < count; at++)
        {
            element = first + at;
            list.Add(Open(action));
            if (HasEnded) continue;
            if (info.HasPreview) RunPreview(action);
            else try { RunAttempt(action); } finally { Undo(); }
        }
    }
    return list;
}

sealed class ActionInfo { public string Id, Label; public string[] Keys; public bool HasElement, HasPreview, DependsOnLuck; }

// The element that the action is for: a row's number, or a whole number.
double element;
ActionResult result;

int FindAction(string name)
{
    for (int action = 0; name != null && action < ActionInfos.Length; action++)
    {
        ActionInfo info = ActionInfos[action];
        if (!info.HasElement && name == info.Id) return action;
        if (!info.HasElement || !name.StartsWith(info.Id + "[", StringComparison.Ordinal) || name[name.Length - 1] != ']') continue;
        string key = name.Substring(info.Id.Length + 1, name.Length - info.Id.Length - 2);
        long number = info.Keys == null ? 0 : Array.IndexOf(info.Keys, key);
        if (info.Keys != null ? number < 0 : !long.TryParse(key, NumberStyles.AllowLeadingSign, CultureInfo.InvariantCulture, out number)) continue;
        element = number;
        return action;
    }
    throw new ProblemException("unknown-name", "There is no action " + Quote(name) + ".");
}

ActionResult Open(int action)
{
    ActionInfo info = ActionInfos[action];
    result = new ActionResult { Name = info.Id, Label = info.Label, DependsOnLuck = info.DependsOnLuck };
    if (info.HasElement)
        result.Name += "[" + (info.Keys == null ? NumberText(element) : info.Keys[(int)element]) + "]";
    if (HasEnded) Refuse("ended", "the run has ended");
    return result;
}

void Refuse(string code, string message)
{
    result.Code = code;
    result.Message = message;
}

void Charge(int pool, double amount)
{
    double before;
    result.Cost.TryGetValue((Pool)pool, out before);
    if (amount != 0) result.Cost[(Pool)pool] = before + amount;
}

void FallShort(int pool, double held, double asked)
{
    if (result.Missing.ContainsKey((Pool)pool)) return;
    result.Missing[(Pool)pool] = asked - held;
    Refuse("cannot-pay", (result.Ok ? "short of " : result.Message + " and ") + Show(asked - held) + " " + PoolIds[pool]);
}
`;
