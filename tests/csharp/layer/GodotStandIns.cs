// As much of Godot 4's API as the conversions and the manual use.
namespace Godot;

public record struct Vector3(float X, float Y, float Z)
{
    public static Vector3 operator +(Vector3 a, Vector3 b) => new(a.X + b.X, a.Y + b.Y, a.Z + b.Z);
}

public record struct Quaternion(float X, float Y, float Z, float W);

public class Node3D
{
    public Vector3 GlobalPosition { get; set; }

    public Vector3 LookedAt { get; private set; }

    public void LookAt(Vector3 target) => LookedAt = target;

    public virtual void _Ready()
    {
    }

    public virtual void _PhysicsProcess(double delta)
    {
    }

    public virtual void _ExitTree()
    {
    }
}
