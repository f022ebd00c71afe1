#nullable enable
using System;

namespace LibCas
{
    /// <summary>Colliders, links and areas, which can be queried, and which crowds and tracks steer through.</summary>
    public sealed unsafe partial class CasWorld : CasSavable
    {
        IntPtr[] meshPointers = Array.Empty<IntPtr>();

        /// <summary>Makes an empty world. Its crowds, tracks and navigators use its axes and callbacks too.</summary>
        public CasWorld(CasAxes axes = CasAxes.YUpRightHanded, CasCastCallback? cast = null,
                        CasParallelCallback? parallel = null)
            : this(DefWith(axes), cast, parallel)
        {
        }

        /// <summary>Makes an empty world, with every option.</summary>
        public CasWorld(CasWorldDef def, CasCastCallback? cast = null, CasParallelCallback? parallel = null)
        {
            CasHost host = CasHost.Default;
            Callbacks = new Callbacks(cast, parallel, ref def, ref host);
            def.Host = (IntPtr)(&host);
            IntPtr world;
            CasError error = default;
            CasStatus status = Native.cas_world_create(&def, &world, &error);
            if (status != CasStatus.Ok)
            {
                Callbacks.Free();
            }
            Check(status, &error);
            Pointer = world;
        }

        /// <summary>Places a mesh as a collider.</summary>
        public CasColliderId AddColliderMesh(CasMesh mesh, CasTransform transform, CasColliderDef? def = null)
        {
            CasColliderDef options = def ?? CasColliderDef.Default;
            CasColliderId id;
            Check(Native.cas_collider_add_mesh(Handle, &options, Use(mesh), transform, &id));
            return id;
        }

        /// <summary>Reads the corners of a triangle of a mesh collider, as they are placed in the world.</summary>
        public (CasVec3, CasVec3, CasVec3) GetColliderTriangle(CasColliderId id, int triangle)
        {
            CasVec3* corners = stackalloc CasVec3[3];
            Check(Native.cas_collider_get_triangle(Handle, id, triangle, corners));
            return (corners[0], corners[1], corners[2]);
        }

        /// <summary>Gives the same hits as Cast in each direction from one point, but faster.</summary>
        public void CastFan(CasVec3 origin, ReadOnlySpan<CasVec3> directions, float maxDistance, Span<CasWorldHit> hits,
                            float radius = 0, CasFilter? filter = null)
        {
            Spans.Require(hits.Length, directions.Length, nameof(hits));
            var fan =
                new CasFan { Count = directions.Length, Origin = origin, MaxDistance = maxDistance, Radius = radius };
            CasFilter seen = filter.GetValueOrDefault();
            fixed (CasVec3* directionsPointer = directions)
            fixed (CasWorldHit* hitsPointer = hits)
            {
                fan.Directions = (IntPtr)directionsPointer;
                Check(Native.cas_world_cast_fan(Handle, &fan, filter.HasValue ? &seen : null, hitsPointer));
            }
        }

        /// <summary>
        /// Returns to a snapshot of a world with the same axes. Pass the meshes in it that were never placed in this
        /// one.
        /// </summary>
        public void Restore(ReadOnlySpan<byte> snapshot, params CasMesh[] meshes)
        {
            IntPtr world = Handle;
            foreach (CasMesh mesh in meshes)
            {
                Use(mesh);
            }
            int count = ListUsed<CasMesh>(Spans.Grow(ref meshPointers, ListUsed<CasMesh>(default)));
            CasError error = default;
            fixed (byte* data = snapshot)
            fixed (IntPtr* pointers = meshPointers)
            {
                var size = (UIntPtr)snapshot.Length;
                Check(Native.cas_world_restore_with_meshes(world, data, size, pointers, count, &error), &error);
            }
        }

        private protected override CasStatus SaveNative(byte* buffer, UIntPtr capacity, UIntPtr* size) =>
            Native.cas_world_save(Handle, buffer, capacity, size);

        private protected override void Destroy()
        {
            Native.cas_world_destroy(Pointer);
            Callbacks!.Free();
        }

        private protected override bool Needs(CasObject other)
        {
            int count;
            CasException.ThrowIfFailed(Native.cas_world_list_colliders(Pointer, null, 0, &count));
            var ids = new CasColliderId[count];
            fixed (CasColliderId* idsPointer = ids)
            {
                CasException.ThrowIfFailed(Native.cas_world_list_colliders(Pointer, idsPointer, count, &count));
            }
            return Array.Exists(ids, id => MeshOf(id) == other.Pointer);
        }

        IntPtr MeshOf(CasColliderId id)
        {
            IntPtr mesh;
            CasTransform transform;
            CasException.ThrowIfFailed(Native.cas_collider_get_mesh(Pointer, id, &mesh, &transform));
            return mesh;
        }

        static CasWorldDef DefWith(CasAxes axes)
        {
            CasWorldDef def = CasWorldDef.Default;
            def.Axes = axes;
            return def;
        }
    }
}
