// The declarations of packmill.h, for P/Invoke.

using System.Runtime.InteropServices;

namespace Packmill;

public enum Status { Ok, BadArgument, BadRules, BadBoard, Internal }

public struct Entity
{
    public Flag Flags;
    public Trait Traits;
    public uint Card;
    public int Attack, Health, Cost, Durability, Armor, HealthMin, Overload, SpellPower, PlayedTurn, InfuseProgress;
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
    public int Mana, MaxMana, Corpse, JadeBuff, InvokeCounter, QuestProgress;
}

public unsafe struct Board
{
    public double Bonus;
    public int Turn, ListCount;
    public EntityList* Lists;
    public Side* My, Opp;
}

internal readonly unsafe struct Sizes()
{
    public readonly int Board = sizeof(Board), Side = sizeof(Side), Entity = sizeof(Entity);
}

internal static unsafe partial class Native
{
    const string Library = "packmill_c";

    [LibraryImport(Library)]
    internal static partial nint packmill_last_error();

    [LibraryImport(Library, StringMarshalling = StringMarshalling.Utf8)]
    internal static partial Status packmill_word(string text, out uint word);

    [LibraryImport(Library, StringMarshalling = StringMarshalling.Utf8)]
    internal static partial Status packmill_compile_expressions(string[] expressions, nint count, out Rules program);

    [LibraryImport(Library, StringMarshalling = StringMarshalling.Utf8)]
    internal static partial Status packmill_compile_hook(string[] folders, nint count, string hook, out Rules program);

    [LibraryImport(Library, StringMarshalling = StringMarshalling.Utf8)]
    internal static partial Status packmill_compile_board_value(string[] folders, nint count, out Rules program);

    [LibraryImport(Library)]
    internal static partial nint packmill_program_warnings(Rules program);

    [LibraryImport(Library)]
    internal static partial void packmill_program_free(nint program);

    [LibraryImport(Library)]
    internal static partial Status packmill_batch_new(nint[] programs, nint count, Sizes sizes, out Batch batch);

    [LibraryImport(Library)]
    internal static partial Status packmill_batch_add(Batch batch, ReadOnlySpan<Board> boards, nint count);

    [LibraryImport(Library)]
    internal static partial Status packmill_batch_clear(Batch batch);

    [LibraryImport(Library)]
    internal static partial void packmill_batch_free(nint batch);

    [LibraryImport(Library)]
    internal static partial Status packmill_evaluator_new(Rules program, Sizes sizes, out Evaluator evaluator);

    [LibraryImport(Library)]
    internal static partial Status packmill_evaluate(Evaluator evaluator, Batch batch, Span<double> values, nint capacity);

    [LibraryImport(Library)]
    internal static partial Status packmill_score(
        Evaluator evaluator, Batch batch, Span<double> values, Span<int> rules, nint capacity);

    [LibraryImport(Library)]
    internal static partial Status packmill_evaluate_board(
        Evaluator evaluator, in Board board, Span<double> values, nint capacity, out int rule);

    [LibraryImport(Library)]
    internal static partial void packmill_evaluator_free(nint evaluator);
}
