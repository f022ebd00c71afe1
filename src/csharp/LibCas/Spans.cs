#nullable enable
using System;

namespace LibCas
{
    static class Spans
    {
        // C cannot see where a span ends.
        public static void Require(int length, long needed, string name)
        {
            if (length < needed)
            {
                throw new ArgumentException($"The span has {length} elements, and {needed} are needed.", name);
            }
        }

        // Makes a buffer that is kept from frame to frame hold at least `count` elements.
        public static Span<T> Grow<T>(ref T[] buffer, int count)
        {
            if (buffer.Length < count)
            {
                buffer = new T[Math.Max(count, 2 * buffer.Length)];
            }
            return buffer.AsSpan(0, count);
        }
    }
}
