/* Evaluates and scores a few boards, and checks every answer. Usage: example CONFIG_FOLDER (corpora/cards/pirates) */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "packmill.h"

#define COUNT(array) (sizeof(array) / sizeof(*(array)))
#define CHECK(condition) check(condition, #condition, __LINE__)
#define TRY(call) CHECK((call) == PACKMILL_STATUS_OK)

enum { BOARDS = 200, MOST_PIRATES = 3 };

static void check(bool holds, const char *text, int line) {
    if (!holds) {
        fprintf(stderr, "line %d: %s failed\n%s\n", line, text, packmill_last_error());
        exit(EXIT_FAILURE);
    }
}

/* I am about to play a Fiery War Axe. The opponent has a taunt minion and four hidden cards. */
static void add_board(PackmillBatch *batch, uint32_t axe, int turn, uint32_t pirates) {
    static const PackmillEntity hidden[4];
    const PackmillEntity pirate = {.traits = PACKMILL_TRAIT_MINION | PACKMILL_TRAIT_PIRATE, .cost = 1};
    const PackmillEntity hand[1 + MOST_PIRATES] = {
        {.card = axe, .traits = PACKMILL_TRAIT_WEAPON, .cost = 2, .attack = 3, .durability = 2}, pirate, pirate, pirate};
    const PackmillEntity guard = {.flags = PACKMILL_FLAG_TAUNT, .attack = 2, .health = 5};
    const PackmillList lists[] = {
        {PACKMILL_OWNER_MY, PACKMILL_ZONE_HAND, 1 + pirates, hand},
        {PACKMILL_OWNER_MY, PACKMILL_ZONE_SELF, 1, &hand[0]},
        {PACKMILL_OWNER_OPP, PACKMILL_ZONE_MINIONS, 1, &guard},
        {PACKMILL_OWNER_OPP, PACKMILL_ZONE_HAND, COUNT(hidden), hidden},
    };
    const PackmillSide my = {.mana = turn, .max_mana = turn};
    const PackmillBoard board = {.turn = turn, .lists = lists, .list_count = COUNT(lists), .my = &my};
    TRY(packmill_batch_add(batch, &board, 1));
}

static void evaluate_and_score(const char *folder) {
    const char *expressions[] = {"my_hero(max(mana)) >= 5", "opp_minions(sum(health), taunt) + opp_hand(count())"};
    PackmillProgram *programs[2];
    TRY(packmill_compile_expressions(expressions, COUNT(expressions), &programs[0]));
    TRY(packmill_compile_hook(&folder, 1, "BeforePlayCardBonus", &programs[1]));
    CHECK(packmill_program_is_condition(programs[0], 0) && !packmill_program_is_condition(programs[0], 1));

    uint32_t axe;
    PackmillBatch *batch;
    PackmillEvaluator *conditions, *hook;
    TRY(packmill_word("CS2_106", &axe));
    TRY(packmill_batch_new(programs, COUNT(programs), PACKMILL_SIZES, &batch));
    TRY(packmill_evaluator_new(programs[0], PACKMILL_SIZES, &conditions));
    TRY(packmill_evaluator_new(programs[1], PACKMILL_SIZES, &hook));

    /* A search refills one batch at each of its levels. */
    for (int turn = 4; turn <= 5; turn++) {
        TRY(packmill_batch_clear(batch));
        for (uint32_t board = 0; board < BOARDS; board++) {
            add_board(batch, axe, turn, board % (MOST_PIRATES + 1));
        }
        double values[COUNT(expressions)][BOARDS], bonuses[BOARDS];
        int32_t rules[BOARDS];
        TRY(packmill_evaluate(conditions, batch, values[0], COUNT(expressions) * BOARDS));
        TRY(packmill_score(hook, batch, bonuses, rules, BOARDS));
        for (int board = 0; board < BOARDS; board++) {
            int pirates = board % (MOST_PIRATES + 1);
            CHECK(values[0][board] == (turn >= 5) && values[1][board] == 9);
            CHECK(bonuses[board] == 6 * pirates && rules[board] == (pirates ? 1 : PACKMILL_NO_RULE));
        }
    }

    packmill_evaluator_free(hook);
    packmill_evaluator_free(conditions);
    packmill_batch_free(batch);
    packmill_program_free(programs[1]);
    packmill_program_free(programs[0]);
}

static void value_one_board(void) {
    PackmillProgram *program;
    PackmillEvaluator *evaluator;
    TRY(packmill_compile_board_value(NULL, 0, &program));
    TRY(packmill_evaluator_new(program, PACKMILL_SIZES, &evaluator));
    packmill_program_free(program);

    double value;
    PackmillBoard board = {.turn = 1, .bonus = 10};
    TRY(packmill_evaluate_board(evaluator, &board, &value, 1, NULL));
    CHECK(fabs(value - 19.9) < 1e-9);

    board.list_count = 1;
    CHECK(packmill_evaluate_board(evaluator, &board, &value, 1, NULL) == PACKMILL_STATUS_BAD_BOARD);
    CHECK(strstr(packmill_last_error(), "boards[0].lists is null") != NULL);
    packmill_evaluator_free(evaluator);
}

/* One level of a search: each child plays one card of the hand, and the best becomes the next parent. */
static void search_one_level(void) {
    enum { ATK = 47, HEALTH = 45, CARDTYPE = 202, MINION = 4, CARDS = 3 };
    PackmillEntity hand[CARDS] = {{0}};
    for (int card = 0; card < CARDS; card++) {
        const PackmillTag tags[] = {{CARDTYPE, MINION}, {ATK, card == 1 ? 5 : 1}, {HEALTH, 2}};
        TRY(packmill_entity_set_tags(&hand[card], tags, COUNT(tags), PACKMILL_SIZES));
    }
    const PackmillList list = {PACKMILL_OWNER_MY, PACKMILL_ZONE_HAND, CARDS, hand};
    const PackmillBoard start = {.turn = 1, .lists = &list, .list_count = 1};

    PackmillProgram *program;
    PackmillEvaluator *evaluator;
    PackmillForks *forks;
    TRY(packmill_compile_board_value(NULL, 0, &program));
    TRY(packmill_evaluator_new(program, PACKMILL_SIZES, &evaluator));
    TRY(packmill_forks_new(PACKMILL_SIZES, &forks));
    TRY(packmill_forks_add_parents(forks, &start, 1));

    const uint32_t parents[CARDS] = {0};
    PackmillEdit edits[CARDS];
    for (uint32_t card = 0; card < CARDS; card++) {
        edits[card] = (PackmillEdit){.child = card, .kind = PACKMILL_EDIT_MOVE, .zone = PACKMILL_ZONE_HAND,
                                     .index = card, .to_zone = PACKMILL_ZONE_MINIONS};
    }
    double values[CARDS];
    TRY(packmill_forks_fork(forks, parents, CARDS));
    TRY(packmill_forks_edit(forks, edits, CARDS, NULL, 0));
    TRY(packmill_evaluate_forks(evaluator, forks, values, NULL, CARDS));
    CHECK(values[1] > values[0] && values[0] == values[2]);

    const uint32_t best = 1;
    PackmillEntity minions[7];
    size_t count;
    TRY(packmill_forks_keep(forks, &best, 1));
    TRY(packmill_forks_read_zone(forks, 0, PACKMILL_OWNER_MY, PACKMILL_ZONE_MINIONS, minions, COUNT(minions), &count));
    CHECK(count == 1 && minions[0].attack == 5);

    packmill_forks_free(forks);
    packmill_evaluator_free(evaluator);
    packmill_program_free(program);
}

static void read_an_error(void) {
    const char *misspelt = "opp_minion(count()) > 0";
    PackmillProgram *program;
    CHECK(packmill_compile_expressions(&misspelt, 1, &program) == PACKMILL_STATUS_BAD_RULES && program == NULL);
    CHECK(strstr(packmill_last_error(), "opp_minions") != NULL);
    printf("a misspelt rule: %s\n", packmill_last_error());
}

int main(int argc, char **argv) {
    CHECK(argc == 2);
    evaluate_and_score(argv[1]);
    value_one_board();
    search_one_level();
    read_an_error();
    printf("packmill %s: every answer is right\n", packmill_version());
    return EXIT_SUCCESS;
}
