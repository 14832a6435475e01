// The C# that starts a run and takes its steps. It mirrors runtime/runner.ts.
export const runText = (name: string): string => `
/// <summary>A fault in the model, or a bad save or name. The run is as it was before the call.</summary>
public sealed class ProblemException : Exception
{
    public readonly string Code;
    public ProblemException(string code, string message) : base(message) { Code = code; }
}

/// <summary>Starts a run with the luck that this seed has in Tickwork.</summary>
public ${name}(long seed)
{
    if (seed < -LargestWhole || seed > LargestWhole)
        throw new ProblemException("bad-value", "A seed lies within 9007199254740991 of 0.");
    SetSeed(seed);
    Restart();
}

/// <summary>Starts a run that nobody can foresee, with RandomNumberGenerator.Create().</summary>
public ${name}(RandomNumberGenerator generator)
{
    if (generator == null) throw new ArgumentNullException("generator");
    secure = generator;
    Restart();
}

public long StepsTaken { get { return (long)state[At.StepsTaken]; } }
public bool HasEnded { get { return state[At.HasEnded] != 0; } }

public double Get(Pool pool) { return state[(int)pool] + 0.0; }
public double Get(Parameter parameter) { return parameters[(int)parameter]; }

/// <summary>It is NaN if the Register has no value.</summary>
public double Get(Register register)
{
    if (!hasRegisters) RunRegisters();
    hasRegisters = true;
    return outputs[(int)register] + 0.0;
}

/// <summary>A Pool, Register or Parameter by its id in the model, such as "owned[sword]".</summary>
public double Get(string id)
{
    int at = Array.IndexOf(PoolIds, id);
    if (at >= 0) return Get((Pool)at);
    at = Array.IndexOf(RegisterIds, id);
    if (at >= 0) return Get((Register)at);
    at = Array.IndexOf(ParameterIds, id);
    if (at >= 0) return Get((Parameter)at);
    throw new ProblemException("unknown-name", "There is no Pool, Register or Parameter " + Quote(id) + ".");
}

/// <summary>Changes a Parameter, and fits the run to it as Load does. Saves do not hold Parameters.</summary>
public List<SaveChange> Set(Parameter parameter, double value)
{
    if (!IsFinite(value)) throw new ProblemException("bad-value", "A Parameter is a finite number.");
    string saved = Save();
    double before = parameters[(int)parameter];
    parameters[(int)parameter] = value;
    try { return Fit(saved); }
    catch (ProblemException) { parameters[(int)parameter] = before; Fit(saved); throw; }
}

public List<SaveChange> Set(string id, double value)
{
    int at = Array.IndexOf(ParameterIds, id);
    if (at < 0) throw new ProblemException("unknown-name", "There is no Parameter " + Quote(id) + ".");
    return Set((Parameter)at, value);
}

/// <summary>Goes back to step 0, with the Parameters as they are now.</summary>
public void Restart()
{
    foreach (TraitInfo trait in TraitInfos) state[trait.Given] = double.NaN;
    Remember();
    try { Begin(); }
    catch (ProblemException) { Undo(); throw; }
    parcels.Clear();
    savedFired = new List<object>();
    kept = new Dictionary<string, object>();
}

/// <summary>Takes one step, and allocates nothing. A run that has ended stays as it is.</summary>
public void Step()
{
    if (HasEnded) return;
    Remember();
    foreach (EdgeInfo edge in EdgeInfos) state[edge.Sent] = state[edge.Due] = 0;
    int arrived = 0;
    for (; arrived < parcels.Count && parcels[arrived].DueStep <= state[At.StepsTaken] + 1; arrived++)
        state[EdgeInfos[parcels[arrived].Edge].Due] += parcels[arrived].Amount;
    Array.Clear(firing, 0, firing.Length);
    firings = 0;
    try { RunStep(); }
    catch (ProblemException) { Undo(); throw; }
    parcels.RemoveRange(0, arrived);
    Dispatch();
    Array.Copy(firing, lastFiring, firing.Length);
    savedFired = null;
}

/// <summary>Takes the steps that passed while the player was away.</summary>
public void CatchUp(long steps)
{
    if (steps < 0) throw new ProblemException("bad-value", "A number of steps is 0 or more.");
    for (long taken = 0; taken < steps && !HasEnded; taken++) Step();
}

const long LargestWhole = 9007199254740991;

readonly double[] state = new double[StateSize];
readonly double[] backup = new double[StateSize];
readonly double[] capacities = new double[PoolIds.Length];
readonly double[] parameters = (double[])ParameterDefaults.Clone();
readonly double[] outputs = new double[RegisterIds.Length + 2];
bool hasRegisters, hasBegun;

// For each node and rule, its place among those that fired in the step, or 0.
readonly int[] firing = new int[FiringIds.Length];
readonly int[] lastFiring = new int[FiringIds.Length];
int firings;

// Triggers and amounts that are on their way, by step and then by edge.
struct Parcel { public double DueStep, Amount; public int Edge; }
readonly List<Parcel> parcels = new List<Parcel>(ParcelRoom);

sealed class EdgeInfo { public string Id, Target; public bool IsTrigger; public double Delay; public int Sent, Due; }
sealed class TraitInfo { public string Id; public int Place, Given; public object[] Keys; }
sealed class CountInfo { public string Id; public int Place; public bool IsTotal; }

void Begin()
{
    state[At.StepsTaken] = 0;
    RunTraits();
    RunSetup();
    RunStart();
    ReadCapacities();
    hasBegun = true;
}

void Remember()
{
    Array.Copy(state, backup, StateSize);
    hasRegisters = false;
}

void Undo()
{
    Array.Copy(backup, state, StateSize);
    // This also forgets the Registers' values that were worked out since.
    if (hasBegun) RunSetup();
    ReadCapacities();
}

void Fired(int which)
{
    if (firing[which] == 0) firing[which] = ++firings;
}

void Dispatch()
{
    for (int at = 0; at < EdgeInfos.Length; at++)
    {
        EdgeInfo edge = EdgeInfos[at];
        if (state[edge.Sent] > 0)
            Enqueue(new Parcel { Edge = at, DueStep = state[At.StepsTaken] + edge.Delay, Amount = state[edge.Sent] });
    }
}

void Enqueue(Parcel parcel)
{
    int at = parcels.Count;
    for (; at > 0; at--)
    {
        Parcel before = parcels[at - 1];
        if (before.DueStep == parcel.DueStep && before.Edge == parcel.Edge)
        {
            before.Amount += parcel.Amount;
            parcels[at - 1] = before;
            return;
        }
        if (before.DueStep == parcel.DueStep ? before.Edge < parcel.Edge : before.DueStep < parcel.DueStep) break;
    }
    parcels.Insert(at, parcel);
}

ProblemException Fail(string code, string message)
{
    return new ProblemException(code, (StepsTaken == 0 ? "At the start: " : "At step " + StepsTaken + ": ") + message);
}

static string Show(double value) { return (value + 0.0).ToString("G12", CultureInfo.InvariantCulture); }
static string Show(double at, string[] names) { return at >= 0 && at < names.Length ? names[(int)at] : Show(at); }

// Math.Min and Math.Max treat NaN in another way than the engine does.
static double Min(double a, double b) { return b < a ? b : a; }
static double Max(double a, double b) { return a < b ? b : a; }
static double Exponent(double x) { return ((BitConverter.DoubleToInt64Bits(x) >> 52) & 2047) - 1023; }
static double PowerOfTwo(double n) { return BitConverter.Int64BitsToDouble(unchecked((long)(n + 1023)) << 52); }
static bool IsFinite(double x) { return Math.Abs(x) < double.PositiveInfinity; }
`;
