#nullable enable
using System;
using UnityEngine;
using UnityEngine.Events;

namespace LibCas
{
    /// <summary>Moves its object along a CasLanes, from the lane and distance nearest to where it stands.</summary>
    [AddComponentMenu("libcas/Runner"), DisallowMultipleComponent]
    public sealed class CasRunner : MonoBehaviour
    {
        [Tooltip("Its track. Without one, it takes that of a parent object.")] public CasLanes? lanes;
        [Min(0.01f)] public float radius = 0.5f;
        [Min(0.01f)] public float height = 2;
        [Min(0)] public float speed = 10;
        [Min(0.01f)] public float acceleration = 6;
        [Min(0.01f)] public float braking = 14;
        [Range(0, 1)] public float skill = 1;
        [Min(0), Tooltip("0 if it cannot jump.")] public float jumpHeight;
        [Min(0), Tooltip("How far a slide lowers its head, or 0 if it cannot slide.")] public float slideDepth;
        [Tooltip("It changes lane, jumps and slides only on order.")] public bool player;
        [Tooltip("The layers of the obstacles that it avoids.")] public LayerMask obstacleLayers = ~0;
        public UnityEvent finished = new UnityEvent();

        CasLanes? joined;

        /// <summary>Every event of this runner, such as a jump, a hit or a pickup.</summary>
        public event Action<CasRunnerEvent>? Happened;

        /// <summary>Its id in its track, while it is enabled.</summary>
        public CasRunnerId Id { get; private set; }

        /// <summary>As of the last step.</summary>
        public CasRunnerState State { get; private set; }

        CasTrack Track =>
            joined?.Track ?? throw new InvalidOperationException($"The CasRunner of {name} is not enabled.");

        /// <summary>
        /// Tells it to go left or right, to jump or to slide. CasRefusal.None means that it has begun.
        /// </summary>
        public CasRefusal Order(CasOrder order) => Track.OrderRunner(Id, order);

        /// <summary>Call this after a script has changed the fields, other than lanes.</summary>
        public void Apply() => Track.SetRunnerDef(Id, WithFields(Track.GetRunnerDef(Id)));

        internal void AfterStep()
        {
            State = Track.GetRunnerState(Id);
            transform.SetPositionAndRotation(State.Position, Quaternion.LookRotation(State.Forward));
        }

        internal void Raise(CasRunnerEvent happened)
        {
            Happened?.Invoke(happened);
            if (happened.Kind == CasRunnerEventKind.Finish)
            {
                finished.Invoke();
            }
        }

        void OnEnable()
        {
            CasLanes? found = lanes != null ? lanes : GetComponentInParent<CasLanes>();
            if (found == null)
            {
                throw new InvalidOperationException(
                    $"The CasRunner of {name} needs a CasLanes, in its field or on a parent.");
            }
            found.Track.Locate(transform.position, out float lane, out double distance);
            int nearest = Math.Clamp((int)Math.Round(lane), 0, found.laneCount - 1);
            Id = found.Track.AddRunner(nearest, distance, WithFields(CasRunnerDef.Default));
            joined = found;
            found.Runners.Add(Id, this);
            AfterStep();
        }

        void OnDisable()
        {
            if (joined is not null && !joined.Track.IsDisposed)
            {
                joined.Track.RemoveRunner(Id);
                joined.Runners.Remove(Id);
            }
            (joined, Id) = (null, default);
        }

        void OnValidate()
        {
            if (joined != null)
            {
                Apply();
            }
        }

        CasRunnerDef WithFields(CasRunnerDef def)
        {
            (def.Radius, def.Height, def.Skill) = (radius, height, skill);
            (def.MaxSpeed, def.MaxAccel, def.MaxBrake) = (speed, acceleration, braking);
            (def.Jump.Reach, def.Slide.Reach, def.ColliderMask) = (jumpHeight, slideDepth, (uint)obstacleLayers.value);
            def.Flags = player ? def.Flags | CasRunnerFlags.KeepLane : def.Flags & ~CasRunnerFlags.KeepLane;
            return def;
        }
    }
}
