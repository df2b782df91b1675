// The declarations of packmill.h, for P/Invoke.

using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Packmill;

public enum Status { Ok, BadArgument, BadRules, BadBoard, Internal }

public struct Entity
{
    public Flag Flags;
    public Trait Traits;
    public uint Card;
    public int Attack, Health, Cost, Durability, Armor, HealthMin, Overload, SpellPower, PlayedTurn, InfuseProgress;
    public int Damage, Reserved;
}

public readonly unsafe struct EntityList(Owner owner, Zone zone, int count, Entity* entities)
{
    public readonly Owner Owner = owner;
    public readonly Zone Zone = zone;
    public readonly int Count = count;
    public readonly Entity* Entities = entities;
}

public struct Side
{
    public SideFlag Flags;
    public uint DeckType;
    public int Mana, MaxMana, Corpse, JadeBuff, InvokeCounter, QuestProgress, TemporaryMana;
}

public unsafe struct Board
{
    public double Bonus;
    public int Turn, ListCount;
    public EntityList* Lists;
    public Side* My, Opp;
}

public readonly struct Tag(uint number, int value)
{
    public readonly uint Number = number;
    public readonly int Value = value;
}

public struct Edit
{
    public int Child;
    public EditKind Kind;
    public Owner Owner;
    public Zone Zone;
    public int Index;
    public Owner ToOwner;
    public Zone ToZone;
    public uint Key;
    public long Value;
}

internal readonly unsafe struct Sizes()
{
    public readonly int Board = sizeof(Board), Side = sizeof(Side), Entity = sizeof(Entity);
}

/// <summary>Texts as UTF-8 in native memory, which .NET Standard 2.0 cannot marshal by itself.</summary>
internal readonly unsafe struct Texts : IDisposable
{
    public readonly byte** Pointers;
    public readonly int Count;

    public Texts(params string[] texts)
    {
        // A null text stays null, which the library reports.
        var encoded = Array.ConvertAll(texts, text => text is null ? [] : Encoding.UTF8.GetBytes(text + '\0'));
        var size = texts.Length * sizeof(byte*);
        foreach (var bytes in encoded) size += bytes.Length;
        Count = texts.Length;
        Pointers = (byte**)Marshal.AllocHGlobal(size);
        var next = (byte*)(Pointers + Count);
        for (var index = 0; index < Count; next += encoded[index++].Length)
        {
            Pointers[index] = encoded[index].Length == 0 ? null : next;
            Marshal.Copy(encoded[index], 0, (nint)next, encoded[index].Length);
        }
    }

    public static string Read(byte* text)
    {
        var length = 0;
        while (text[length] != 0) length++;
        return Encoding.UTF8.GetString(text, length);
    }

    public void Dispose() => Marshal.FreeHGlobal((nint)Pointers);
}

internal static unsafe class Native
{
    const string Library = "packmill_c";
    const CallingConvention Cdecl = CallingConvention.Cdecl;

    [DllImport(Library, CallingConvention = Cdecl)]
    internal static extern byte* packmill_last_error();

    [DllImport(Library, CallingConvention = Cdecl)]
    internal static extern Status packmill_word(byte* text, out uint word);

    [DllImport(Library, CallingConvention = Cdecl)]
    internal static extern Status packmill_compile_expressions(byte** expressions, nint count, out Rules program);

    [DllImport(Library, CallingConvention = Cdecl)]
    internal static extern Status packmill_compile_hook(byte** folders, nint count, byte* hook, out Rules program);

    [DllImport(Library, CallingConvention = Cdecl)]
    internal static extern Status packmill_compile_board_value(byte** folders, nint count, out Rules program);

    [DllImport(Library, CallingConvention = Cdecl)]
    internal static extern byte* packmill_program_warnings(Rules program);

    [DllImport(Library, CallingConvention = Cdecl)]
    internal static extern byte packmill_program_reads_zone(Rules program, Owner owner, Zone zone);

    [DllImport(Library, CallingConvention = Cdecl)]
    internal static extern nint packmill_program_tags(Rules program, Owner owner, Zone zone, uint* tags, nint capacity);

    [DllImport(Library, CallingConvention = Cdecl)]
    internal static extern void packmill_program_free(nint program);

    [DllImport(Library, CallingConvention = Cdecl)]
    internal static extern Status packmill_entity_set_tags(Entity* entity, Tag* tags, nint count, Sizes sizes);

    [DllImport(Library, CallingConvention = Cdecl)]
    internal static extern Status packmill_side_set_tags(
        Side* side, Entity* player, Tag* tags, nint count, Sizes sizes);

    [DllImport(Library, CallingConvention = Cdecl)]
    internal static extern Status packmill_batch_new(nint* programs, nint count, Sizes sizes, out Batch batch);

    [DllImport(Library, CallingConvention = Cdecl)]
    internal static extern Status packmill_batch_add(Batch batch, Board* boards, nint count);

    [DllImport(Library, CallingConvention = Cdecl)]
    internal static extern Status packmill_batch_clear(Batch batch);

    [DllImport(Library, CallingConvention = Cdecl)]
    internal static extern void packmill_batch_free(nint batch);

    [DllImport(Library, CallingConvention = Cdecl)]
    internal static extern Status packmill_forks_new(Sizes sizes, out Forks forks);

    [DllImport(Library, CallingConvention = Cdecl)]
    internal static extern Status packmill_forks_add_parents(Forks forks, Board* boards, nint count);

    [DllImport(Library, CallingConvention = Cdecl)]
    internal static extern Status packmill_forks_fork(Forks forks, int* parents, nint count);

    [DllImport(Library, CallingConvention = Cdecl)]
    internal static extern Status packmill_forks_edit(
        Forks forks, Edit* edits, nint count, Entity* entities, nint entityCount);

    [DllImport(Library, CallingConvention = Cdecl)]
    internal static extern Status packmill_forks_add_bonuses(Forks forks, double* bonuses, nint count);

    [DllImport(Library, CallingConvention = Cdecl)]
    internal static extern Status packmill_forks_keep(Forks forks, int* children, nint count);

    [DllImport(Library, CallingConvention = Cdecl)]
    internal static extern Status packmill_forks_clear_children(Forks forks);

    [DllImport(Library, CallingConvention = Cdecl)]
    internal static extern nint packmill_forks_parent_count(Forks forks);

    [DllImport(Library, CallingConvention = Cdecl)]
    internal static extern nint packmill_forks_child_count(Forks forks);

    [DllImport(Library, CallingConvention = Cdecl)]
    internal static extern Status packmill_forks_read_zone(
        Forks forks, int parent, Owner owner, Zone zone, Entity* entities, nint capacity, out nint count);

    [DllImport(Library, CallingConvention = Cdecl)]
    internal static extern Status packmill_forks_read_side(Forks forks, int parent, Owner owner, Side* side);

    [DllImport(Library, CallingConvention = Cdecl)]
    internal static extern void packmill_forks_free(nint forks);

    [DllImport(Library, CallingConvention = Cdecl)]
    internal static extern Status packmill_evaluator_new(Rules program, Sizes sizes, out Evaluator evaluator);

    [DllImport(Library, CallingConvention = Cdecl)]
    internal static extern Status packmill_evaluate(Evaluator evaluator, Batch batch, double* values, nint capacity);

    [DllImport(Library, CallingConvention = Cdecl)]
    internal static extern Status packmill_score(
        Evaluator evaluator, Batch batch, double* values, int* rules, nint capacity);

    [DllImport(Library, CallingConvention = Cdecl)]
    internal static extern Status packmill_evaluate_forks(
        Evaluator evaluator, Forks forks, double* values, int* rules, nint capacity);

    [DllImport(Library, CallingConvention = Cdecl)]
    internal static extern Status packmill_evaluate_board(
        Evaluator evaluator, Board* board, double* values, nint capacity, out int rule);

    [DllImport(Library, CallingConvention = Cdecl)]
    internal static extern void packmill_evaluator_free(nint evaluator);
}
