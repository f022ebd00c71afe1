// Compares the C# binding with the headers that are named on the command line. Names and types are compared here.
// Sizes, offsets and values are printed as static assertions, for a C compiler to judge.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;

static class Agreement
{
    static readonly Dictionary<string, Type> Scalars = new Dictionary<string, Type>
    {
        ["void"] = typeof(void), ["int32_t"] = typeof(int), ["uint32_t"] = typeof(uint), ["uint64_t"] = typeof(ulong),
        ["size_t"] = typeof(UIntPtr), ["float"] = typeof(float), ["double"] = typeof(double),
    };

    static string headers;
    static int faults;

    static void Expect(bool holds, string fault)
    {
        if (!holds)
        {
            Console.Error.WriteLine("Cas.cs: " + fault);
            faults++;
        }
    }

    static void Assert(string condition) => Console.WriteLine($"_Static_assert({condition}, \"Cas.cs differs\");");

    // Maps what the group `name` matched to the whole match.
    static Dictionary<string, Match> Find(string pattern) =>
        Regex.Matches(headers, pattern, RegexOptions.Multiline).Cast<Match>().ToDictionary(m => m.Groups["name"].Value);

    // Expects the same names on both sides, and compares each pair.
    static void Pair<T>(Dictionary<string, Match> declared, IEnumerable<T> bound, Action<Match, T> compare)
        where T : MemberInfo
    {
        foreach (T member in bound)
        {
            Expect(declared.TryGetValue(member.Name, out Match match), $"{member.Name} is not in the headers");
            if (declared.Remove(member.Name))
            {
                compare(match, member);
            }
        }
        Expect(declared.Count == 0, "missing: " + string.Join(", ", declared.Keys));
    }

    static bool SameType(string inC, Type bound)
    {
        inC = Regex.Replace(inC, @"\bconst\b|\s", "");
        if (!inC.EndsWith("*"))
        {
            return bound == (Scalars.TryGetValue(inC, out Type scalar) ? scalar : typeof(Cas).GetNestedType(inC));
        }
        string target = inC.Substring(0, inC.Length - 1);
        if (bound.HasElementType)
        {
            return target == "void" ? bound == typeof(byte[]) : SameType(target, bound.GetElementType());
        }
        return bound == typeof(IntPtr) || (target == "char" && bound == typeof(string)) ||
               (bound.IsClass && SameType(target, bound));
    }

    // Compares a list of fields or parameters. An array in a struct counts as a pointer here, and its size is asserted.
    static void CompareList(string owner, string inC, string[] names, Type[] types)
    {
        MatchCollection items = Regex.Matches(inC, @"(?<type>\w[\w\s]*[\s*][\w\s*]*?)\b(?<name>\w+)(?<array>\[\d+\])?[;,)]");
        Expect(items.Count == names.Length, $"{owner} has {names.Length} parts, and {items.Count} in C");
        for (int i = 0; i < Math.Min(items.Count, names.Length); i++)
        {
            string type = items[i].Groups["type"].Value + (items[i].Groups["array"].Success ? "*" : "");
            Expect(names[i] == items[i].Groups["name"].Value && SameType(type, types[i]),
                   $"{owner} has `{types[i].Name} {names[i]}` for `{items[i].Value}`");
        }
    }

    static void CompareFunction(Match inC, MethodInfo method)
    {
        string name = inC.Groups["name"].Value;
        ParameterInfo[] parameters = method.GetParameters();
        Expect(SameType(inC.Groups["result"].Value, method.ReturnType), $"{name} returns another type");
        CompareList(name, inC.Groups["list"].Value, parameters.Select(p => p.Name).ToArray(),
                    parameters.Select(p => p.ParameterType).ToArray());
    }

    static void CompareStruct(Match inC, Type type)
    {
        FieldInfo[] fields = type.GetFields().OrderBy(f => (long)Marshal.OffsetOf(type, f.Name)).ToArray();
        CompareList(type.Name, inC.Groups["list"].Value, fields.Select(f => f.Name).ToArray(),
                    fields.Select(f => f.FieldType).ToArray());
        Assert($"sizeof({type.Name}) == {Marshal.SizeOf(type)}");
        foreach (FieldInfo field in fields)
        {
            Assert($"offsetof({type.Name}, {field.Name}) == {Marshal.OffsetOf(type, field.Name)}");
        }
    }

    static int Main(string[] paths)
    {
        headers = Regex.Replace(string.Concat(paths.Select(File.ReadAllText)), @"(?s)/\*.*?\*/", "");
        Type[] types = typeof(Cas).GetNestedTypes();
        Type[] callbacks = types.Where(typeof(Delegate).IsAssignableFrom).ToArray();
        const string signature = @" (?<result>[\w *]+?)\b(?<name>\w+)\((?<list>[^)]*\))";

        Console.WriteLine("#include <cas/cas.h>");
        Pair(Find("^CAS_API" + signature),
             typeof(Cas).GetMethods().Where(m => m.Attributes.HasFlag(MethodAttributes.PinvokeImpl)), CompareFunction);
        Pair(Find("^typedef" + signature), callbacks, (inC, type) => CompareFunction(inC, type.GetMethod("Invoke")));
        Pair(Find(@"^typedef struct (?<name>\w+) \{(?<list>[^}]*)"), types.Except(callbacks).Where(t => !t.IsEnum),
             CompareStruct);
        Pair(Find(@"^(#define (?!CAS_API)|\s+(?=\w+ =))(?<name>CAS_\w+) +\S"),
             typeof(Cas).GetFields().Concat(typeof(Cas.cas_status).GetFields()).Where(f => f.IsLiteral),
             (inC, field) => Assert(string.Format(CultureInfo.InvariantCulture, "{0} == {1}", field.Name,
                                                  field.GetRawConstantValue())));
        return faults == 0 ? 0 : 1;
    }
}
