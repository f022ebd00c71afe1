#nullable enable
using System;

namespace LibCas
{
    /// <summary>An object that can be written as bytes, which every later release reads on any platform.</summary>
    public abstract unsafe class CasSavable : CasObject
    {
        private protected CasSavable()
        {
        }

        /// <summary>The number of bytes that Save would write now.</summary>
        public int GetSaveSize() => Write(null, 0);

        /// <summary>Saves into a new array.</summary>
        public byte[] Save()
        {
            var bytes = new byte[GetSaveSize()];
            Save(bytes);
            return bytes;
        }

        /// <summary>Saves into the game's buffer, with no garbage, and returns the number of bytes.</summary>
        public int Save(Span<byte> buffer)
        {
            // To C, a null buffer would only ask for the size.
            byte empty;
            fixed (byte* pointer = buffer)
            {
                return Write(buffer.IsEmpty ? &empty : pointer, buffer.Length);
            }
        }

        private protected abstract CasStatus SaveNative(byte* buffer, UIntPtr capacity, UIntPtr* size);

        int Write(byte* buffer, int capacity)
        {
            UIntPtr size;
            Check(SaveNative(buffer, (UIntPtr)capacity, &size));
            return checked((int)size);
        }
    }
}
