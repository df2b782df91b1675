// Handles that free themselves, and failures as exceptions. Copy this, Native.cs and Constants.cs into your project.

using System;
using Microsoft.Win32.SafeHandles;
using static Packmill.Native;
using static Packmill.PackmillException;

// .NET Standard 2.0 has no spans, and takes arrays.
#if NET
using Boards = System.ReadOnlySpan<Packmill.Board>;
using Bonuses = System.ReadOnlySpan<double>;
using Edits = System.ReadOnlySpan<Packmill.Edit>;
using Entities = System.ReadOnlySpan<Packmill.Entity>;
using EntityBuffer = System.Span<Packmill.Entity>;
using Indexes = System.ReadOnlySpan<int>;
using RuleBuffer = System.Span<int>;
using Tags = System.ReadOnlySpan<Packmill.Tag>;
using ValueBuffer = System.Span<double>;
#else
using Boards = Packmill.Board[];
using Bonuses = double[];
using Edits = Packmill.Edit[];
using Entities = Packmill.Entity[];
using EntityBuffer = Packmill.Entity[];
using Indexes = int[];
using RuleBuffer = int[];
using Tags = Packmill.Tag[];
using ValueBuffer = double[];
#endif

namespace Packmill;

public sealed unsafe class PackmillException(Status status, string? message) : Exception(message)
{
    public Status Status { get; } = status;

    internal static void Check(Status status)
    {
        if (status != Status.Ok) throw new PackmillException(status, Texts.Read(packmill_last_error()));
    }
}

public static unsafe class Word
{
    /// <summary>The number for a card id or a deck label. Ask once, and keep it.</summary>
    public static uint Of(string text)
    {
        using var texts = new Texts(text);
        Check(packmill_word(texts.Pointers[0], out var word));
        return word;
    }
}

/// <summary>Fills structs from the game's own numbers. Tags may come in any order.</summary>
public static unsafe class GameTags
{
    public static void SetTags(this ref Entity entity, Tags tags)
    {
        fixed (Entity* pinned = &entity)
        fixed (Tag* first = tags) Check(packmill_entity_set_tags(pinned, first, tags.Length, new Sizes()));
    }

    /// <summary>Sets a player's tags. Its entity gets OVERLOAD_OWED.</summary>
    public static void SetTags(this ref Side side, ref Entity player, Tags tags)
    {
        fixed (Side* pinned = &side)
        fixed (Entity* own = &player)
        fixed (Tag* first = tags) Check(packmill_side_set_tags(pinned, own, first, tags.Length, new Sizes()));
    }
}

/// <summary>A compiled program. Threads may share one.</summary>
public sealed unsafe class Rules() : SafeHandleZeroOrMinusOneIsInvalid(ownsHandle: true)
{
    public static Rules Expressions(params string[] expressions)
    {
        using var texts = new Texts(expressions);
        Check(packmill_compile_expressions(texts.Pointers, texts.Count, out var rules));
        return rules;
    }

    public static Rules Hook(string hook, params string[] folders)
    {
        using Texts texts = new(folders), name = new(hook);
        Check(packmill_compile_hook(texts.Pointers, texts.Count, name.Pointers[0], out var rules));
        return rules;
    }

    public static Rules BoardValue(params string[] folders)
    {
        using var texts = new Texts(folders);
        Check(packmill_compile_board_value(texts.Pointers, texts.Count, out var rules));
        return rules;
    }

    public string Warnings
    {
        get
        {
            var text = Texts.Read(packmill_program_warnings(this));
            GC.KeepAlive(this);
            return text;
        }
    }

    public bool Reads(Owner owner, Zone zone) => packmill_program_reads_zone(this, owner, zone) != 0;

    /// <summary>The GameTags that it reads in a zone, in rising order.</summary>
    public uint[] TagsRead(Owner owner, Zone zone)
    {
        var tags = new uint[packmill_program_tags(this, owner, zone, null, 0)];
        fixed (uint* first = tags) packmill_program_tags(this, owner, zone, first, tags.Length);
        return tags;
    }

    protected override bool ReleaseHandle()
    {
        packmill_program_free(handle);
        return true;
    }
}

/// <summary>Boards stored by column. Clear and refill it: it keeps its memory.</summary>
public sealed unsafe class Batch() : SafeHandleZeroOrMinusOneIsInvalid(ownsHandle: true)
{
    public static Batch For(params Rules[] programs)
    {
        // A disposed program goes as null, which the library reports.
        var handles = Array.ConvertAll(programs, program => program.IsClosed ? 0 : (nint)program.DangerousGetHandle());
        Batch batch;
        fixed (nint* first = handles) Check(packmill_batch_new(first, handles.Length, new Sizes(), out batch));
        GC.KeepAlive(programs);
        return batch;
    }

    public void Add(Boards boards)
    {
        fixed (Board* first = boards) Check(packmill_batch_add(this, first, boards.Length));
    }

    public void Clear() => Check(packmill_batch_clear(this));

    protected override bool ReleaseHandle()
    {
        packmill_batch_free(handle);
        return true;
    }
}

/// <summary>One level of a search: parents, and children that differ from them by a few edits.</summary>
public sealed unsafe class Forks() : SafeHandleZeroOrMinusOneIsInvalid(ownsHandle: true)
{
    public static Forks Empty()
    {
        Check(packmill_forks_new(new Sizes(), out var forks));
        return forks;
    }

    public int ParentCount => (int)packmill_forks_parent_count(this);

    public int ChildCount => (int)packmill_forks_child_count(this);

    public void AddParents(Boards boards)
    {
        fixed (Board* first = boards) Check(packmill_forks_add_parents(this, first, boards.Length));
    }

    /// <summary>Adds a child for each of these parents.</summary>
    public void Fork(Indexes parents)
    {
        fixed (int* first = parents) Check(packmill_forks_fork(this, first, parents.Length));
    }

    public void Edit(Edits edits) => Edit(edits, []);

    /// <summary>An edit that adds or replaces an entity gives its index among these.</summary>
    public void Edit(Edits edits, Entities entities)
    {
        fixed (Edit* first = edits)
        fixed (Entity* given = entities) Check(packmill_forks_edit(this, first, edits.Length, given, entities.Length));
    }

    /// <summary>Adds the first ChildCount of these to the children's bonuses.</summary>
    public void AddBonuses(Bonuses bonuses)
    {
        var count = Math.Min(bonuses.Length, ChildCount);
        fixed (double* first = bonuses) Check(packmill_forks_add_bonuses(this, first, count));
    }

    /// <summary>Starts the next level: these children become the parents, and all else is dropped.</summary>
    public void Keep(Indexes children)
    {
        fixed (int* first = children) Check(packmill_forks_keep(this, first, children.Length));
    }

    public void ClearChildren() => Check(packmill_forks_clear_children(this));

    /// <summary>Copies as much of a parent's zone as fits, and returns the zone's length.</summary>
    public int ReadZone(int parent, Owner owner, Zone zone, EntityBuffer entities)
    {
        fixed (Entity* first = entities)
        {
            Check(packmill_forks_read_zone(this, parent, owner, zone, first, entities.Length, out var count));
            return (int)count;
        }
    }

    public Side ReadSide(int parent, Owner owner)
    {
        Side side;
        Check(packmill_forks_read_side(this, parent, owner, &side));
        return side;
    }

    protected override bool ReleaseHandle()
    {
        packmill_forks_free(handle);
        return true;
    }
}

/// <summary>One thread's working memory for a program.</summary>
public sealed unsafe class Evaluator() : SafeHandleZeroOrMinusOneIsInvalid(ownsHandle: true)
{
    public const int NoRule = -1;

    public static Evaluator For(Rules program)
    {
        Check(packmill_evaluator_new(program, new Sizes(), out var evaluator));
        return evaluator;
    }

    /// <summary>Output o of board b goes to values[o * boards + b].</summary>
    public void Evaluate(Batch batch, ValueBuffer values)
    {
        fixed (double* first = values) Check(packmill_evaluate(this, batch, first, values.Length));
    }

    public void Score(Batch batch, ValueBuffer values, RuleBuffer rules)
    {
        var capacity = Math.Min(values.Length, rules.Length);
        fixed (double* first = values)
        fixed (int* matched = rules) Check(packmill_score(this, batch, first, matched, capacity));
    }

    /// <summary>Output o of child c goes to values[o * children + c].</summary>
    public void Evaluate(Forks forks, ValueBuffer values)
    {
        fixed (double* first = values) Check(packmill_evaluate_forks(this, forks, first, null, values.Length));
    }

    public void Score(Forks forks, ValueBuffer values, RuleBuffer rules)
    {
        var capacity = Math.Min(values.Length, rules.Length);
        fixed (double* first = values)
        fixed (int* matched = rules) Check(packmill_evaluate_forks(this, forks, first, matched, capacity));
    }

    /// <summary>Evaluates one board, and returns the index of the rule that matched.</summary>
    public int Evaluate(in Board board, ValueBuffer values)
    {
        fixed (Board* pinned = &board)
        fixed (double* first = values)
        {
            Check(packmill_evaluate_board(this, pinned, first, values.Length, out var rule));
            return rule;
        }
    }

    protected override bool ReleaseHandle()
    {
        packmill_evaluator_free(handle);
        return true;
    }
}
