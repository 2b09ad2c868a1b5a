// The one program that the machine runs. In Lua it would be:
//
//   local function norm(p) return p.x * p.x + p.y * p.y end
//   local seed, sum = 1, 0
//   for round = rounds, 1, -1 do
//     seed = seed * 48271 % 2147483647
//     local p = {x = seed % 1000, y = round}
//     local length = norm(p)
//     if p.x < 100 then sum = sum + p.x else sum = sum + length end
//   end
//   return sum
#include "tests/benchmarks/vm/vm.h"

enum { kFactor = 48271, kModulus = 2147483647, kWidth = 1000, kEdge = 100 };

// The constants' places.
enum { kKeyX, kKeyY, kNormAt, kOneAt, kZeroAt, kFactorAt, kModulusAt, kWidthAt, kEdgeAt };
// The main function's registers.
enum {
  kRound,
  kSeed,
  kSum,
  kFactorIn,
  kModulusIn,
  kWidthIn,
  kEdgeIn,
  kPoint,
  kX,
  kLength,
  kPassed
};
// Where its jumps go.
enum { kLoopTop = 6, kNearEdge = 18, kLoopEnd = 20 };

static const struct String kNameX = {"x", 0x9e37}, kNameY = {"y", 0x79b8};
static const struct Function kNorm;

static const struct Value kConstants[] = {
    [kKeyX] = {kString, .string = &kNameX},         [kKeyY] = {kString, .string = &kNameY},
    [kNormAt] = {kFunction, .function = &kNorm},    [kOneAt] = {kInteger, .integer = 1},
    [kZeroAt] = {kInteger, .integer = 0},           [kFactorAt] = {kInteger, .integer = kFactor},
    [kModulusAt] = {kInteger, .integer = kModulus}, [kWidthAt] = {kInteger, .integer = kWidth},
    [kEdgeAt] = {kInteger, .integer = kEdge},
};

static const struct Instruction kNormCode[] = {
    {kGetField, 1, 0, kKeyX}, {kGetField, 2, 0, kKeyY}, {kMultiply, 1, 1, 1},
    {kMultiply, 2, 2, 2},     {kAdd, 1, 1, 2},          {kReturn, 1, 0, 0},
};
static const struct Function kNorm = {"norm", kNormCode, kConstants};

// Both branches have two steps, so that every round has as many.
static const struct Instruction kMainCode[] = {
    {kLoadConstant, kSeed, kOneAt, 0},
    {kLoadConstant, kSum, kZeroAt, 0},
    {kLoadConstant, kFactorIn, kFactorAt, 0},
    {kLoadConstant, kModulusIn, kModulusAt, 0},
    {kLoadConstant, kWidthIn, kWidthAt, 0},
    {kLoadConstant, kEdgeIn, kEdgeAt, 0},
    [kLoopTop] = {kMultiply, kSeed, kSeed, kFactorIn},
    {kModulo, kSeed, kSeed, kModulusIn},
    {kNewTable, kPoint, 2, 0},
    {kModulo, kX, kSeed, kWidthIn},
    {kSetField, kPoint, kKeyX, kX},
    {kSetField, kPoint, kKeyY, kRound},
    {kLoadConstant, kLength, kNormAt, 0},
    {kMove, kPassed, kPoint, 0},
    {kCall, kLength, 0, 0},
    {kJumpIfLess, kNearEdge, kX, kEdgeIn},
    {kAdd, kSum, kSum, kLength},
    {kJump, kLoopEnd, 0, 0},
    [kNearEdge] = {kAdd, kSum, kSum, kX},
    {kJump, kLoopEnd, 0, 0},
    [kLoopEnd] = {kCountDown, kLoopTop, kRound, 0},
    {kReturn, kSum, 0, 0},
};
const struct Function kProgram = {"main", kMainCode, kConstants};

int64_t ExpectedResult(int64_t rounds) {
  int64_t seed = 1;
  int64_t sum = 0;
  for (int64_t round = rounds; round > 0; --round) {
    seed = seed * kFactor % kModulus;
    const int64_t x = seed % kWidth;
    sum += x < kEdge ? x : x * x + round * round;
  }
  return sum;
}
