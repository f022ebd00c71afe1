// Runs every public method of the classes whose names end in Tests. A test framework would have to be downloaded.
using System;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;

static class Checks
{
    public static void Expect(bool holds, [CallerLineNumber] int line = 0)
    {
        if (!holds)
        {
            throw new InvalidOperationException($"The expectation on line {line} does not hold.");
        }
    }

    public static T Throws<T>(Action action, [CallerLineNumber] int line = 0) where T : Exception
    {
        try
        {
            action();
        }
        catch (T exception)
        {
            return exception;
        }
        throw new InvalidOperationException($"Line {line} throws no {typeof(T).Name}.");
    }

    // The bytes of garbage from a frame, once buffers have grown and the code has been compiled.
    public static long Garbage(Action frame)
    {
        long before = 0;
        for (int i = 0; i < 200; i++)
        {
            before = i == 100 ? GC.GetAllocatedBytesForCurrentThread() : before;
            frame();
        }
        return GC.GetAllocatedBytesForCurrentThread() - before;
    }

    static int Main()
    {
        int passed = 0, failed = 0;
        foreach (Type type in typeof(Checks).Assembly.GetTypes().Where(type => type.Name.EndsWith("Tests")))
        {
            foreach (MethodInfo test in type.GetMethods(BindingFlags.Public | BindingFlags.Static))
            {
                try
                {
                    test.Invoke(null, null);
                    passed++;
                }
                catch (TargetInvocationException failure)
                {
                    Console.Error.WriteLine($"{type.Name}.{test.Name}: {failure.InnerException}");
                    failed++;
                }
            }
        }
        Console.WriteLine($"{passed} passed, {failed} failed");
        return passed > 0 && failed == 0 ? 0 : 1;
    }
}
