// The C# that reads and writes JSON. Unity and Godot share no JSON library.
export const JSON_TEXT: string = String.raw`
// JSON, as dictionaries, lists, strings, doubles, bools and null.

static string Quote(string text)
{
    var quoted = new StringBuilder("\"");
    foreach (char unit in text ?? "")
        if (unit == '"' || unit == '\\') quoted.Append('\\').Append(unit);
        else if (unit < ' ' || unit > '~') quoted.Append("\\u").Append(((int)unit).ToString("x4"));
        else quoted.Append(unit);
    return quoted.Append('"').ToString();
}

string NumberText(double value)
{
    string text = (value + 0.0).ToString("R", CultureInfo.InvariantCulture);
    return ExactNumber(text) == value ? text : value.ToString("G17", CultureInfo.InvariantCulture);
}

string JsonText(object value)
{
    if (value is double) return NumberText((double)value);
    if (value is bool) return (bool)value ? "true" : "false";
    if (value is string) return Quote((string)value);
    var parts = new List<string>();
    if (value is List<object>)
    {
        foreach (object item in (List<object>)value) parts.Add(JsonText(item));
        return "[" + string.Join(",", parts.ToArray()) + "]";
    }
    if (value == null) return "null";
    foreach (var entry in (Dictionary<string, object>)value) parts.Add(Quote(entry.Key) + ":" + JsonText(entry.Value));
    return "{" + string.Join(",", parts.ToArray()) + "}";
}

string json;
int cursor;

object ReadJson(string text)
{
    json = text ?? "";
    cursor = 0;
    object value = ReadValue(0);
    Skip("");
    if (cursor < json.Length) throw NotJson();
    return value;
}

ProblemException NotJson()
{
    return new ProblemException("bad-state", "The save is not JSON, from character " + (cursor + 1) + ".");
}

// Goes past any blanks, and then past the token if it is there.
bool Skip(string token)
{
    while (cursor < json.Length && " \t\r\n".IndexOf(json[cursor]) >= 0) cursor++;
    return Takes(token);
}

bool Takes(string token)
{
    if (string.CompareOrdinal(json, cursor, token, 0, token.Length) != 0) return false;
    cursor += token.Length;
    return true;
}

object ReadValue(int depth)
{
    if (depth > 64) throw NotJson();
    if (Skip("true")) return true;
    if (Skip("false")) return false;
    if (Skip("null")) return null;
    if (Skip("\"")) return ReadText();
    if (Skip("["))
    {
        var list = new List<object>();
        while (!Skip("]"))
            if (list.Count == 0 || Skip(",")) list.Add(ReadValue(depth + 1));
            else throw NotJson();
        return list;
    }
    if (Skip("{"))
    {
        var map = new Dictionary<string, object>();
        while (!Skip("}"))
        {
            if (map.Count > 0 && !Skip(",") || !Skip("\"")) throw NotJson();
            string key = ReadText();
            if (!Skip(":")) throw NotJson();
            map[key] = ReadValue(depth + 1);
        }
        return map;
    }
    int start = cursor;
    Takes("-");
    SkipDigits();
    if (Takes(".")) SkipDigits();
    if (Takes("e") || Takes("E"))
    {
        if (!Takes("+")) Takes("-");
        SkipDigits();
    }
    if (cursor - start > 1000) throw NotJson();
    return ExactNumber(json.Substring(start, cursor - start));
}

void SkipDigits()
{
    int start = cursor;
    while (cursor < json.Length && json[cursor] >= '0' && json[cursor] <= '9') cursor++;
    if (cursor == start) throw NotJson();
}

string ReadText()
{
    var text = new StringBuilder();
    while (!Takes("\""))
    {
        // A string that is whole has at least its closing quote after this character.
        if (cursor + 1 >= json.Length) throw NotJson();
        if (!Takes("\\")) text.Append(json[cursor++]);
        else if (Takes("u"))
        {
            int unit;
            if (cursor + 4 > json.Length || !int.TryParse(json.Substring(cursor, 4), NumberStyles.AllowHexSpecifier, CultureInfo.InvariantCulture, out unit))
                throw NotJson();
            text.Append((char)unit);
            cursor += 4;
        }
        else
        {
            int at = "\"\\/bfnrt".IndexOf(json[cursor++]);
            if (at < 0) throw NotJson();
            text.Append("\"\\/\b\f\n\r\t"[at]);
        }
    }
    return text.ToString();
}

// A whole number of any size, with its last digit first.
readonly List<int> digits = new List<int>(320);

void MultiplyDigits(int factor)
{
    int carry = 0;
    for (int at = 0; at < digits.Count || carry > 0; at++)
    {
        if (at == digits.Count) digits.Add(0);
        carry += digits[at] * factor;
        digits[at] = carry % 10;
        carry /= 10;
    }
}

// The nearest double. Mono's double.Parse is now and then one bit off, which would change a run.
double ExactNumber(string text)
{
    string[] parts = text.TrimStart('-').Split('e', 'E');
    string[] halves = parts[0].Split('.');
    int power = 0;
    if (parts.Length > 1 && !int.TryParse(parts[1], NumberStyles.AllowLeadingSign, CultureInfo.InvariantCulture, out power))
        return double.NaN;
    string all = string.Concat(halves).TrimStart('0');
    if (all == "" || power < -2000) return 0;
    if (power > 2000) return double.PositiveInfinity;
    if (halves.Length > 1) power -= halves[1].Length;
    if (all.Length <= 15 && Math.Abs(power) <= 22)
    {
        // Both parts are exact, so one operation rounds once.
        double scale = 1, small = long.Parse(all, CultureInfo.InvariantCulture) * (text[0] == '-' ? -1 : 1);
        for (int left = Math.Abs(power); left > 0; left--) scale *= 10;
        return power < 0 ? small / scale : small * scale;
    }
    digits.Clear();
    for (int at = all.Length - 1; at >= 0; at--) digits.Add(all[at] - '0');

    // The value is digits * 10^power * 2^twos. Halve or double it until its whole part has 53 bits.
    int twos = 0;
    long whole;
    while (true)
    {
        whole = 0;
        int length = digits.Count + power;
        for (int at = digits.Count - 1; at >= -power && length <= 17; at--) whole = 10 * whole + (at < 0 ? 0 : digits[at]);
        if (length > 17 || whole > LargestWhole) { MultiplyDigits(5); power--; twos++; }
        else if (whole <= LargestWhole / 2 && twos > -1074) { MultiplyDigits(2); twos--; }
        else break;
    }
    if (twos > 971) return double.PositiveInfinity;
    int next = -power - 1;
    if (next >= 0 && next < digits.Count && digits[next] >= 5)
    {
        bool isTie = digits[next] == 5 && digits.FindIndex(digit => digit != 0) == next;
        if (!isTie || whole % 2 == 1) whole++;
    }
    double value = BitConverter.Int64BitsToDouble(((long)(twos + 1074) << 52) + whole);
    return text[0] == '-' ? -value : value;
}
`;
