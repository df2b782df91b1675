/* Times filling a batch from structs and scoring it, as a search does. Usage: fill CONFIG_FOLDER */

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "packmill.h"

enum { BOARDS = 4096, ROUNDS = 50, LISTS = 9, LONGEST = 20 };

static PackmillEntity entities[BOARDS][LISTS][LONGEST];
static PackmillList lists[BOARDS][LISTS];
static PackmillSide sides[BOARDS][2];
static PackmillBoard boards[BOARDS];
static double values[4 * BOARDS];

static void require(PackmillStatus status) {
    if (status != PACKMILL_STATUS_OK) {
        fprintf(stderr, "%s\n", packmill_last_error());
        exit(EXIT_FAILURE);
    }
}

/* On average 4 minions, 10 cards in hands and 30 in decks. One acting card in four has a config. */
static void make_boards(void) {
    const struct { uint16_t zone; int least, most; } shapes[] = {
        {PACKMILL_ZONE_HERO, 1, 1}, {PACKMILL_ZONE_MINIONS, 0, 4}, {PACKMILL_ZONE_HAND, 1, 9},
        {PACKMILL_ZONE_DECK, 10, LONGEST}, {PACKMILL_ZONE_SELF, 1, 1},
    };
    const char *ids[] = {"CS2_106", "NEW1_027", "A", "B", "C", "D", "E", "F"};
    uint32_t cards[8];
    for (int card = 0; card < 8; card++) require(packmill_word(ids[card], &cards[card]));
    PackmillEntity *next = entities[0][0];
    for (int board = 0; board < BOARDS; board++) {
        for (int list = 0; list < LISTS; list++) {
            int least = shapes[list / 2].least, count = least + rand() % (shapes[list / 2].most - least + 1);
            lists[board][list] = (PackmillList){list % 2, shapes[list / 2].zone, count, next};
            while (count--) {
                *next++ = (PackmillEntity){.flags = rand() % 256, .traits = rand() % 1024, .card = cards[rand() % 8],
                                           .attack = rand() % 8, .health = 1 + rand() % 8, .cost = rand() % 10};
            }
        }
        sides[board][0].mana = rand() % 10;
        boards[board] = (PackmillBoard){0, 5, LISTS, lists[board], &sides[board][0], &sides[board][1]};
    }
}

static double nanoseconds(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return now.tv_sec % 100000 * 1e9 + now.tv_nsec;
}

static void keep_least(double *least, double start) {
    double each = (nanoseconds() - start) / BOARDS;
    *least = each < *least ? each : *least;
}

static void measure(const char *name, PackmillProgram *program) {
    PackmillBatch *batch;
    PackmillEvaluator *evaluator;
    require(packmill_batch_new(&program, 1, PACKMILL_SIZES, &batch));
    require(packmill_evaluator_new(program, PACKMILL_SIZES, &evaluator));
    double fill = 1e9, run = 1e9, single = 1e9;
    for (int round = 0; round < ROUNDS; round++) {
        double start = nanoseconds();
        require(packmill_batch_clear(batch));
        require(packmill_batch_add(batch, boards, BOARDS));
        keep_least(&fill, start);
        start = nanoseconds();
        require(packmill_evaluate(evaluator, batch, values, sizeof values / sizeof *values));
        keep_least(&run, start);
        start = nanoseconds();
        for (int board = 0; board < BOARDS; board++) {
            require(packmill_evaluate_board(evaluator, &boards[board], values, 4, NULL));
        }
        keep_least(&single, start);
    }
    printf("%-14s %6.0f %9.0f %14.0f\n", name, fill, run, single);
    packmill_evaluator_free(evaluator);
    packmill_batch_free(batch);
    packmill_program_free(program);
}

int main(int argc, char **argv) {
    const char *folder = argc > 1 ? argv[1] : "corpora/cards/pirates";
    const char *expressions[] = {
        "opp_minions(count(), taunt) == 0 AND my_minions(sum(attack), tired = false) >= opp_hero(max(health))",
        "my_hand(min(cost)) > my_hero(max(mana))",
        "my_hand(count(), pirate) > 0 AND my_heroweapon(count()) == 0",
        "10 * (my_deck(count()) < 4) - 2 * opp_hand(count())",
    };
    PackmillProgram *program;
    make_boards();
    printf("ns a board       fill  evaluate  one at a time\n");
    require(packmill_compile_expressions(expressions, 4, &program));
    measure("4 expressions", program);
    require(packmill_compile_hook(&folder, 1, "BeforePlayCardBonus", &program));
    measure("hook", program);
    require(packmill_compile_board_value(&folder, 1, &program));
    measure("board value", program);
    return EXIT_SUCCESS;
}
