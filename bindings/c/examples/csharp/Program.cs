// Evaluates and scores a few boards, and checks every answer. Its argument is the folder corpora/cards/pirates.

using System.Runtime.CompilerServices;
using Packmill;

const int Boards = 200, MostPirates = 3;

using var conditions = Rules.Expressions("my_hero(max(mana)) >= 5", "opp_minions(sum(health), taunt)");
using var hook = Rules.Hook("BeforePlayCardBonus", args[0]);
using var batch = Batch.For(conditions, hook);
using Evaluator evaluator = Evaluator.For(conditions), scorer = Evaluator.For(hook);
var axe = new Entity { Card = Word.Of("CS2_106"), Traits = Trait.Weapon, Cost = 2, Attack = 3, Durability = 2 };
var (values, bonuses, rules) = (new double[2 * Boards], new double[Boards], new int[Boards]);

// A search refills one batch at each of its levels.
for (var turn = 4; turn <= 5; turn++)
{
    batch.Clear();
    for (var board = 0; board < Boards; board++) AddBoard(turn, pirates: board % (MostPirates + 1));
    evaluator.Evaluate(batch, values);
    scorer.Score(batch, bonuses, rules);
    for (var board = 0; board < Boards; board++)
    {
        var pirates = board % (MostPirates + 1);
        Expect(values[board] == (turn >= 5 ? 1 : 0) && values[Boards + board] == 5);
        Expect(bonuses[board] == 6 * pirates && rules[board] == (pirates > 0 ? 1 : Evaluator.NoRule));
    }
}

using var boardValue = Rules.BoardValue();
using var valuer = Evaluator.For(boardValue);
valuer.Evaluate(new Board { Turn = 1, Bonus = 10 }, values);
Expect(Math.Abs(values[0] - 19.9) < 1e-9);

// One level of a search: each child gets a minion, which is given by its GameTags, and damages it.
const uint Damage = 44, Health = 45, Attack = 47;
var ogre = new Entity();
ogre.SetTags([new(Attack, 6), new(Health, 7)]);
using var forks = Forks.Empty();
forks.AddParents([new Board { Turn = 1 }]);
forks.Fork([0, 0]);
for (var child = 0; child < forks.ChildCount; child++)
{
    var add = new Edit { Child = child, Kind = EditKind.Add, Zone = Zone.Minions };
    forks.Edit([add, add with { Kind = EditKind.SetTag, Key = Damage, Value = 1 + child }], [ogre]);
}
forks.AddBonuses([0, 10]);
valuer.Evaluate(forks, values);
Expect(Math.Abs(values[1] - values[0] - (10 - 1.14)) < 1e-9);
forks.Keep([1]);
var minions = new Entity[7];
Expect(forks.ReadZone(0, Owner.My, Zone.Minions, minions) == 1 && minions[0].Health == 5);
Expect(forks.ParentCount == 1 && forks.ReadSide(0, Owner.My).Mana == 0);
Expect(boardValue.Reads(Owner.My, Zone.Minions) && boardValue.TagsRead(Owner.My, Zone.Minions).Contains(Attack));

using var doubtful = Rules.Expressions("my_hero(count(), health) < 13");
Expect(doubtful.Warnings.Contains("max(health)"));
Expect(Failure(() => Rules.Expressions("opp_minion(count())"))?.Message.Contains("opp_minions") == true);
Expect(Failure(() => batch.Add([new Board { Turn = -1 }]))?.Status == Status.BadBoard);
Console.WriteLine("packmill from C#: every answer is right");

// I am about to play a Fiery War Axe, and the opponent has a taunt minion. All of it lives on the stack.
unsafe void AddBoard(int turn, int pirates)
{
    var pirate = new Entity { Traits = Trait.Minion | Trait.Pirate, Cost = 1 };
    var hand = stackalloc[] { axe, pirate, pirate, pirate };
    var guard = new Entity { Flags = Flag.Taunt, Attack = 2, Health = 5 };
    var lists = stackalloc EntityList[]
    {
        new(Owner.My, Zone.Hand, 1 + pirates, hand),
        new(Owner.My, Zone.Acting, 1, hand),
        new(Owner.Opp, Zone.Minions, 1, &guard),
    };
    var my = new Side { Mana = turn, MaxMana = turn };
    batch.Add([new Board { Turn = turn, Lists = lists, ListCount = 3, My = &my }]);
}

static PackmillException? Failure(Action action)
{
    try
    {
        action();
        return null;
    }
    catch (PackmillException failure)
    {
        return failure;
    }
}

static void Expect(bool holds, [CallerArgumentExpression(nameof(holds))] string text = "")
{
    if (!holds) throw new InvalidOperationException($"{text} failed");
}
