// As much of UnityEngine as the components use. Objects have no parents, and Player plays the engine's loop.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using Numerics = System.Numerics;

namespace UnityEngine
{
    public struct Vector3 : IEquatable<Vector3>
    {
        public float x, y, z;

        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);

        public static Vector3 zero => default;

        public float this[int axis]
        {
            get => axis == 0 ? x : axis == 1 ? y : z;
            set => this = new Vector3(axis == 0 ? value : x, axis == 1 ? value : y, axis == 2 ? value : z);
        }

        public static Vector3 operator +(Vector3 a, Vector3 b) => new(a.x + b.x, a.y + b.y, a.z + b.z);
        public static Vector3 operator -(Vector3 a, Vector3 b) => new(a.x - b.x, a.y - b.y, a.z - b.z);
        public static Vector3 operator /(Vector3 a, float b) => new(a.x / b, a.y / b, a.z / b);
        public static Vector3 Scale(Vector3 a, Vector3 b) => new(a.x * b.x, a.y * b.y, a.z * b.z);
        public static float Distance(Vector3 a, Vector3 b) =>
            new Numerics.Vector3(a.x - b.x, a.y - b.y, a.z - b.z).Length();
        public bool Equals(Vector3 other) => x == other.x && y == other.y && z == other.z;
    }

    public struct Quaternion : IEquatable<Quaternion>
    {
        public float x, y, z, w;

        public Quaternion(float x, float y, float z, float w) => (this.x, this.y, this.z, this.w) = (x, y, z, w);

        // Level directions only.
        public static Quaternion LookRotation(Vector3 forward)
        {
            float half = MathF.Atan2(forward.x, forward.z) / 2;
            return new Quaternion(0, MathF.Sin(half), 0, MathF.Cos(half));
        }

        public static Vector3 operator *(Quaternion q, Vector3 v)
        {
            var turned = Numerics.Vector3.Transform(new(v.x, v.y, v.z), new Numerics.Quaternion(q.x, q.y, q.z, q.w));
            return new Vector3(turned.X, turned.Y, turned.Z);
        }

        public bool Equals(Quaternion other) => x == other.x && y == other.y && z == other.z && w == other.w;
    }

    public struct LayerMask
    {
        public int value;

        public static implicit operator LayerMask(int value) => new() { value = value };
    }

    public static class Mathf { public const float Deg2Rad = MathF.PI / 180; }
    public static class Time { public static float deltaTime => 0.02f; }

    public class Object
    {
        internal bool destroyed;

        public string name => GetType().Name;

        // As in Unity, what has been destroyed equals null.
        public static bool operator ==(Object a, Object b) => ReferenceEquals(Living(a), Living(b));
        public static bool operator !=(Object a, Object b) => !(a == b);
        public static void DontDestroyOnLoad(Object target) { }
        public override bool Equals(object other) => ReferenceEquals(this, other);
        public override int GetHashCode() => base.GetHashCode();

        static Object Living(Object item) => item is { destroyed: false } ? item : null;
    }

    public class GameObject : Object
    {
        internal readonly List<Component> components = new();

        public GameObject(string name = "") => transform = AddComponent<Transform>();

        public Transform transform { get; }
        public int layer { get; set; }
        public bool isStatic { get; set; }

        public T AddComponent<T>() where T : Component, new() => Player.Load(this, new T());
    }

    public class Component : Object
    {
        public GameObject gameObject { get; internal set; }
        public Transform transform => gameObject.transform;

        public T GetComponent<T>() => gameObject.components.OfType<T>().FirstOrDefault();
        public T GetComponentInParent<T>() => GetComponent<T>();
        public bool TryGetComponent<T>(out T component) => (component = GetComponent<T>()) != null;
    }

    public class Transform : Component
    {
        public Vector3 position { get; set; }
        public Quaternion rotation { get; set; } = new(0, 0, 0, 1);
        public Vector3 localScale { get; set; } = new(1, 1, 1);
        public Vector3 lossyScale => localScale;
        public Vector3 forward => rotation * new Vector3(0, 0, 1);

        public Vector3 TransformPoint(Vector3 point) => position + rotation * Vector3.Scale(point, localScale);
        public void SetPositionAndRotation(Vector3 at, Quaternion turn) => (position, rotation) = (at, turn);
    }

    public class MonoBehaviour : Component { }
    public class Collider : Component { }
    public class BoxCollider : Collider { public Vector3 center, size; }
    public class SphereCollider : Collider { public Vector3 center; public float radius; }
    public class CapsuleCollider : Collider
    {
        public Vector3 center;
        public float radius, height;
        public int direction;
    }

    public class MeshCollider : Collider { public Mesh sharedMesh; }
    public class TerrainCollider : Collider { public TerrainData terrainData; }
    public class Mesh : Object { public Vector3[] vertices; public int[] triangles; public bool isReadable = true; }

    public class TerrainData : Object
    {
        internal float[,] heights;

        public Vector3 heightmapScale { get; set; }
        public int heightmapResolution => heights.GetLength(0);

        public float[,] GetHeights(int xBase, int yBase, int width, int height) => heights;
    }

    public class AddComponentMenu : Attribute { public AddComponentMenu(string menuName) { } }
    public class DefaultExecutionOrder : Attribute { public DefaultExecutionOrder(int order) { } }
    public class DisallowMultipleComponent : Attribute { }
    public class MinAttribute : Attribute { public MinAttribute(float min) { } }
    public class RangeAttribute : Attribute { public RangeAttribute(float min, float max) { } }
    public class TooltipAttribute : Attribute { public TooltipAttribute(string tooltip) { } }

    // No part of Unity's API.
    static class Player
    {
        static readonly List<Component> loaded = new();
        static readonly List<(Component Owner, Action Call)> updates = new();

        // Adds a component whose fields are set already, as loading a scene does.
        public static T Load<T>(GameObject owner, T component) where T : Component
        {
            component.gameObject = owner;
            owner.components.Add(component);
            loaded.Add(component);
            Send(component, "Awake", "OnEnable", "Start");
            if (Method(component, "Update") is Action update)
            {
                updates.Add((component, update));
            }
            return component;
        }

        public static void Send(Component component, params string[] messages) =>
            Array.ForEach(messages, message => Method(component, message)?.Invoke());

        public static void Destroy(Component component)
        {
            Send(component, "OnDisable", "OnDestroy");
            component.destroyed = true;
            loaded.Remove(component);
            updates.RemoveAll(update => ReferenceEquals(update.Owner, component));
        }

        // Unity promises no order.
        public static void Quit(bool oldestFirst = true)
        {
            foreach (Component component in (oldestFirst ? loaded : Enumerable.Reverse(loaded)).ToArray())
            {
                Destroy(component);
            }
            if (loaded.Count > 0)
            {
                throw new InvalidOperationException("Something was made while the game quit.");
            }
        }

        public static void Frame()
        {
            for (int i = 0; i < updates.Count; i++)
            {
                updates[i].Call();
            }
        }

        static Action Method(Component component, string name) => (Action)component.GetType()
            .GetMethod(name, BindingFlags.Instance | BindingFlags.NonPublic)?.CreateDelegate(typeof(Action), component);
    }
}

namespace UnityEngine.Events
{
    public delegate void UnityAction();

    public class UnityEvent
    {
        UnityAction listeners;

        public void AddListener(UnityAction call) => listeners += call;
        public void Invoke() => listeners?.Invoke();
    }
}
