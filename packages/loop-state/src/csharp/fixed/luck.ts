// The C# for draws. It mirrors program/luck.ts and the generators of @tickwork/determinism.
import { COUNTER_DRAW, FNV32_BASIS, FNV32_PRIME } from "@tickwork/determinism";
import { INDEXES_IN_ROUND } from "../../program/luck.ts";

const hex = (word: number): string => `0x${(word >>> 0).toString(16).padStart(8, "0")}u`;
const [M1, M2, M3] = COUNTER_DRAW.multipliers.map(hex);
const [S1, S2, S3, S4] = COUNTER_DRAW.shifts;
const [LOW, HIGH] = [COUNTER_DRAW.countLow, COUNTER_DRAW.countHigh].map(hex);
const [FIRST, SECOND] = COUNTER_DRAW.index.map(hex);

export const LUCK: string = `
// Luck. A draw depends only on the seed, the place that draws, and its counters.

sealed class SiteInfo { public uint Key0, Key1; public string Bytes; public char Clock; }

long runSeed;
uint runKey0, runKey1;
readonly RandomNumberGenerator secure;
readonly byte[] secureBytes = new byte[8];

void SetSeed(long seed)
{
    unchecked
    {
        runSeed = seed;
        uint high = (uint)(seed >> 32), first = Mix((uint)seed + ${LOW}, high);
        runKey1 = Mix(high, first);
        runKey0 = Mix(first, runKey1);
    }
}

static uint Mix(uint x, uint key)
{
    unchecked
    {
        x = ((x ^ (x >> ${S1})) * ${M1}) ^ key;
        x = (x ^ (x >> ${S2})) * ${M2};
        x = (x ^ (x >> ${S3})) * ${M3};
        return x ^ (x >> ${S4});
    }
}

// A multiple of 2^-52 from 0 up to 1.
double Draw(int at, double count, double round, double index)
{
    const double Scale = 4503599627370496.0;
    if (secure != null)
    {
        secure.GetBytes(secureBytes);
        return (long)(BitConverter.ToUInt64(secureBytes, 0) >> 12) / Scale;
    }
    SiteInfo site = SiteInfos[at];
    if (site.Bytes != null) return LoopStudioDraw(site, count, round, index);
    unchecked
    {
        uint place = (uint)(long)(round * ${INDEXES_IN_ROUND} + index);
        uint first = runKey0 + site.Key0 + (uint)(long)count * ${LOW} + place * ${FIRST};
        uint second = runKey1 + site.Key1 + (uint)((long)count >> 32) * ${HIGH} + place * ${SECOND};
        uint high = Mix(first, second), low = (second ^ high) * ${M1};
        return (((long)high << 20) + (low >> 12)) / Scale;
    }
}

// Loop Studio hashes the text "seed|step|element|purpose|index".
double LoopStudioDraw(SiteInfo site, double count, double round, double index)
{
    unchecked
    {
        uint hash = HashByte(HashDigits(${hex(FNV32_BASIS)}, (uint)runSeed), '|');
        hash = HashDigits(site.Clock == 'c' ? HashByte(hash, '#') : hash, count);
        if (site.Clock == 'r') hash = HashDigits(HashByte(hash, '.'), round);
        foreach (char unit in site.Bytes) hash = HashByte(hash, unit);
        uint a = HashDigits(hash, index) + 0x6d2b79f5u;
        uint b = (a ^ (a >> 15)) * (a | 1);
        uint c = b ^ (b + (b ^ (b >> 7)) * (b | 61));
        return (c ^ (c >> 14)) / 4294967296.0;
    }
}

static uint HashByte(uint hash, int unit) { return unchecked((hash ^ (uint)unit) * ${hex(FNV32_PRIME)}); }

uint HashDigits(uint hash, double whole)
{
    int doublings = 0;
    for (; whole > LargestWhole; doublings++) whole /= 2;
    digits.Clear();
    for (long rest = (long)whole; rest > 0 || digits.Count == 0; rest /= 10) digits.Add((int)(rest % 10));
    for (; doublings > 0; doublings--) MultiplyDigits(2);
    for (int at = digits.Count - 1; at >= 0; at--) hash = HashByte(hash, '0' + digits[at]);
    return hash;
}
`;
