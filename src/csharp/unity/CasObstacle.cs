#nullable enable
using System;
using UnityEngine;

namespace LibCas
{
    /// <summary>
    /// Shows its object's box, sphere, capsule, mesh or terrain collider to agents and runners, as ground or as an
    /// obstacle. Unless the object is static, they see it move. Disable it to open a door.
    /// </summary>
    [AddComponentMenu("libcas/Obstacle"), DisallowMultipleComponent]
    public sealed class CasObstacle : MonoBehaviour
    {
        CasWorld? world;
        Collider source = null!;
        CasMesh? mesh;
        (Vector3 Position, Quaternion Rotation, Vector3 Scale) placed;
        bool moving;

        /// <summary>Its id in CasScene.Instance.World, while it is enabled.</summary>
        public CasColliderId Id { get; private set; }

        // Unity neither turns nor scales a terrain.
        CasTransform MeshTransform => source is TerrainCollider
            ? CasTransform.At(placed.Position)
            : new CasTransform(placed.Position, placed.Rotation, placed.Scale);

        internal void Follow(float seconds)
        {
            Vector3 before = placed.Position;
            bool wasMoving = moving;
            moving = ReadTransform();
            if (!moving && !wasMoving)
            {
                return;
            }
            Vector3 velocity = (placed.Position - before) / seconds;
            if (mesh != null)
            {
                world!.MoveColliderMesh(Id, MeshTransform, velocity);
            }
            else
            {
                world!.MoveCollider(Id, UnityColliders.ShapeOf(source), velocity);
            }
        }

        // Says whether it has changed.
        bool ReadTransform()
        {
            var before = placed;
            placed = (transform.position, transform.rotation, transform.lossyScale);
            return !placed.Equals(before);
        }

        void OnEnable()
        {
            if (!TryGetComponent(out source))
            {
                throw new InvalidOperationException($"The CasObstacle of {name} needs a collider on the same object.");
            }
            CasScene scene = CasScene.Instance;
            CasColliderDef def = CasColliderDef.Default;
            def.Layers = 1u << gameObject.layer;
            ReadTransform();
            mesh = UnityColliders.MeshOf(source);
            Id = mesh != null
                ? scene.World.AddColliderMesh(mesh, MeshTransform, def)
                : scene.World.AddCollider(UnityColliders.ShapeOf(source), def);
            world = scene.World;
            if (!gameObject.isStatic)
            {
                scene.MovingObstacles.Add(this);
            }
        }

        void OnDisable()
        {
            if (world != null && !world.IsDisposed)
            {
                world.RemoveCollider(Id);
                CasScene.Instance.MovingObstacles.Remove(this);
            }
            mesh?.Dispose();
            (world, mesh, Id) = (null, null, default);
        }
    }
}
