#nullable enable
using System;
using System.Runtime.InteropServices;

namespace LibCas
{
    /// <summary>A call failed, and changed nothing.</summary>
    public sealed unsafe class CasException : Exception
    {
        CasException(CasStatus status, string field, int index, string message) : base(message)
        {
            Status = status;
            Field = field;
            Index = index;
        }

        /// <summary>The kind of failure.</summary>
        public CasStatus Status { get; }

        /// <summary>The C name of the field or argument at fault, such as "max_speed", or empty.</summary>
        public string Field { get; }

        /// <summary>The row, element or byte at fault, from 0, or -1.</summary>
        public int Index { get; }

        internal static void ThrowIfFailed(CasStatus status, CasError* error = null)
        {
            if (status == CasStatus.Ok)
            {
                return;
            }
            bool detailed = error != null && error->Status == status;
            string message = Text(detailed ? error->Message : Native.cas_status_text(status));
            if (status == CasStatus.ErrorStructSize)
            {
                message += " Start a def from its Default property, and not from `new`.";
            }
            throw new CasException(status, detailed ? Text(error->Field) : "", detailed ? error->Index : -1, message);
        }

        static string Text(byte* text) => Marshal.PtrToStringAnsi((IntPtr)text) ?? "";
    }
}
