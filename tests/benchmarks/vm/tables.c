#include <stdio.h>
#include <stdlib.h>

#include "tests/benchmarks/vm/vm.h"

struct Field {
  const struct String* key;  // Null while the field is free.
  struct Value value;
};

// Open addressing. The capacity is a power of two.
struct Table {
  struct Field* fields;
  uint32_t capacity;
};

static const struct Value kNilValue = {.tag = kNil};

void Fail(const char* why) {
  fprintf(stderr, "the benchmark's VM failed: %s\n", why);
  abort();
}

double ToFloat(const struct Value* value) {
  if (value->tag == kInteger) return (double)value->integer;
  if (value->tag != kFloat) Fail("not a number");
  return value->real;
}

static void* Allocate(size_t size) {
  void* memory = malloc(size);
  if (memory == NULL) Fail("out of memory");
  return memory;
}

struct Table* NewTable(uint32_t capacity) {
  enum { kLiveTables = 256 };
  static struct Table* live[kLiveTables];
  static unsigned made;
  struct Table** oldest = &live[made++ % kLiveTables];
  if (*oldest != NULL) free((*oldest)->fields);
  free(*oldest);
  struct Field* fields = Allocate(capacity * sizeof *fields);
  for (uint32_t i = 0; i < capacity; ++i) {
    fields[i].key = NULL;
    Copy(&fields[i].value, &kNilValue);
  }
  *oldest = Allocate(sizeof **oldest);
  **oldest = (struct Table){fields, capacity};
  return *oldest;
}

// The key's field, or else a free one, or else null.
static struct Field* FindField(const struct Table* table, const struct String* key) {
  for (uint32_t probe = 0; probe < table->capacity; ++probe) {
    struct Field* field = &table->fields[(key->hash + probe) & (table->capacity - 1)];
    if (field->key == key || field->key == NULL) return field;
  }
  return NULL;
}

const struct Value* GetField(const struct Table* table, const struct String* key) {
  const struct Field* field = FindField(table, key);
  return field != NULL ? &field->value : &kNilValue;
}

void SetField(struct Table* table, const struct String* key, const struct Value* value) {
  struct Field* field = FindField(table, key);
  if (field == NULL) Fail("the table is full");
  field->key = key;
  Copy(&field->value, value);
}
