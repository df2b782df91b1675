// Handles that free themselves, and failures as exceptions. Copy this, Native.cs and Constants.cs into your project.

using System.Runtime.InteropServices;
using Microsoft.Win32.SafeHandles;
using static Packmill.Native;
using static Packmill.PackmillException;

namespace Packmill;

public sealed class PackmillException(Status status, string? message) : Exception(message)
{
    public Status Status { get; } = status;

    internal static void Check(Status status)
    {
        if (status != Status.Ok) throw new PackmillException(status, Marshal.PtrToStringUTF8(packmill_last_error()));
    }
}

public static class Word
{
    /// <summary>The number for a card id or a deck label. Ask once, and keep it.</summary>
    public static uint Of(string text)
    {
        Check(packmill_word(text, out var word));
        return word;
    }
}

/// <summary>A compiled program. Threads may share one.</summary>
public sealed class Rules() : SafeHandleZeroOrMinusOneIsInvalid(ownsHandle: true)
{
    public static Rules Expressions(params string[] expressions)
    {
        Check(packmill_compile_expressions(expressions, expressions.Length, out var rules));
        return rules;
    }

    public static Rules Hook(string hook, params string[] folders)
    {
        Check(packmill_compile_hook(folders, folders.Length, hook, out var rules));
        return rules;
    }

    public static Rules BoardValue(params string[] folders)
    {
        Check(packmill_compile_board_value(folders, folders.Length, out var rules));
        return rules;
    }

    public string Warnings
    {
        get
        {
            var text = Marshal.PtrToStringUTF8(packmill_program_warnings(this))!;
            GC.KeepAlive(this);
            return text;
        }
    }

    protected override bool ReleaseHandle()
    {
        packmill_program_free(handle);
        return true;
    }
}

/// <summary>Boards stored by column. Clear and refill it: it keeps its memory.</summary>
public sealed class Batch() : SafeHandleZeroOrMinusOneIsInvalid(ownsHandle: true)
{
    public static Batch For(params Rules[] programs)
    {
        // A disposed program goes as null, which the library reports.
        var handles = Array.ConvertAll(programs, program => program.IsClosed ? 0 : program.DangerousGetHandle());
        Check(packmill_batch_new(handles, handles.Length, new Sizes(), out var batch));
        GC.KeepAlive(programs);
        return batch;
    }

    public void Add(ReadOnlySpan<Board> boards) => Check(packmill_batch_add(this, boards, boards.Length));

    public void Clear() => Check(packmill_batch_clear(this));

    protected override bool ReleaseHandle()
    {
        packmill_batch_free(handle);
        return true;
    }
}

/// <summary>One thread's working memory for a program.</summary>
public sealed class Evaluator() : SafeHandleZeroOrMinusOneIsInvalid(ownsHandle: true)
{
    public const int NoRule = -1;

    public static Evaluator For(Rules program)
    {
        Check(packmill_evaluator_new(program, new Sizes(), out var evaluator));
        return evaluator;
    }

    /// <summary>Output o of board b goes to values[o * boards + b].</summary>
    public void Evaluate(Batch batch, Span<double> values) =>
        Check(packmill_evaluate(this, batch, values, values.Length));

    public void Score(Batch batch, Span<double> values, Span<int> rules) =>
        Check(packmill_score(this, batch, values, rules, Math.Min(values.Length, rules.Length)));

    /// <summary>Evaluates one board, and returns the index of the rule that matched.</summary>
    public int Evaluate(in Board board, Span<double> values)
    {
        Check(packmill_evaluate_board(this, board, values, values.Length, out var rule));
        return rule;
    }

    protected override bool ReleaseHandle()
    {
        packmill_evaluator_free(handle);
        return true;
    }
}
