// Prints all that a program can name in the class Cas, a member to a line, so that two releases can be compared.
using System;
using System.Linq;
using System.Reflection;

static class ListMembers
{
    static string Describe(MemberInfo member)
    {
        if (member is MethodInfo method)
        {
            return string.Join(", ", method.GetParameters().Select(p => $"{p.Name} {p.IsOut}"));
        }
        return member is FieldInfo field && field.IsLiteral ? field.GetRawConstantValue().ToString() : "";
    }

    static void Main()
    {
        foreach (Type type in typeof(Cas).GetNestedTypes().Append(typeof(Cas)))
        {
            foreach (MemberInfo member in type.GetMembers().Where(m => !m.Name.StartsWith("CAS_VERSION")))
            {
                Console.WriteLine($"{type.BaseType} {type}: {member} {Describe(member)}");
            }
        }
    }
}
