/* What a decant plug-in implements, and what it may ask of decant. docs/plugins.md explains it. */
#ifndef DECANT_PLUGIN_H
#define DECANT_PLUGIN_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Changes whenever a struct below does. decant loads only plug-ins of its own version. */
#define DECANT_PLUGIN_VERSION 1

/* The layouts that the Arrow C Data Interface fixes. */
#ifndef ARROW_C_DATA_INTERFACE
#define ARROW_C_DATA_INTERFACE
#define ARROW_FLAG_DICTIONARY_ORDERED 1
#define ARROW_FLAG_NULLABLE 2
#define ARROW_FLAG_MAP_KEYS_SORTED 4

struct ArrowSchema {
  const char* format;
  const char* name;
  const char* metadata;
  int64_t flags;
  int64_t n_children;
  struct ArrowSchema** children;
  struct ArrowSchema* dictionary;
  void (*release)(struct ArrowSchema*);
  void* private_data;
};

struct ArrowArray {
  int64_t length;
  int64_t null_count;
  int64_t offset;
  int64_t n_buffers;
  int64_t n_children;
  const void** buffers;
  struct ArrowArray** children;
  struct ArrowArray* dictionary;
  void (*release)(struct ArrowArray*);
  void* private_data;
};
#endif

enum DecantOptionKind {
  DECANT_TEXT,
  DECANT_FLAG,   /* Reads as "true" or "false". */
  DECANT_NUMBER, /* A whole one, of 32 bits. */
  DECANT_CHOICE,
  DECANT_INPUT_FIELD,
  DECANT_PATH, /* Reads as a path of this machine, with path maps applied. */
  DECANT_PASSWORD,
  DECANT_LIST
};

/* One option. An array of them ends with one whose key is null. */
struct DecantOption {
  const char* key;
  enum DecantOptionKind kind;
  const char* help;
  int required;
  /* As the option would read; null for empty, false, 0 or the first choice. */
  const char* default_value;
  /* Its tag in a Kettle file, such as "file/name", if that is not the key. */
  const char* kettle_tag;
  /* For a choice: the words, with "|" between them. */
  const char* choices;
  /* For a list: the options of each item. */
  const struct DecantOption* items;
};

/* decant's side. It is valid during the call that got it, on that thread, and so are the texts
 * that it returns. Functions that return an int give 0 for success; on any other value, return it
 * at once. */
struct DecantHost {
  /* An option's value with its variables resolved, by a path such as "rules/0/field". Null if
   * there is none. */
  const char* (*option)(struct DecantHost* host, const char* path);
  size_t (*item_count)(struct DecantHost* host, const char* path);
  /* Null if it is not set. */
  const char* (*variable)(struct DecantHost* host, const char* name);
  void (*log)(struct DecantHost* host, const char* text);
  /* Says why the call fails, and returns the value to fail with. */
  int (*fail)(struct DecantHost* host, const char* message);
  /* Not 0 once the run is being stopped. Long work should ask now and then. */
  int (*check_stop)(struct DecantHost* host);

  /* In `bind`: appends an output field. Its type is "String", "Integer", "Number", "BigNumber",
   * "Date", "Timestamp", "Boolean" or "Binary". */
  int (*add_field)(struct DecantHost* host, const char* name, const char* type);
  /* In `consume` and `finish`: hands over a struct array with a child for each added field.
   * decant releases it before this returns. */
  int (*emit)(struct DecantHost* host, struct ArrowArray* batch);
  /* In `consume`, before `emit` and in rising order: sends an input row to the error hop. */
  int (*reject)(struct DecantHost* host, int64_t row, const char* field, const char* message);
  /* In a job entry: sets a variable of its job. */
  int (*set_variable)(struct DecantHost* host, const char* name, const char* value);
};

enum DecantStepFlag {
  /* It reads no rows, and emits its own in `finish`. */
  DECANT_SOURCE = 1,
  /* Its fields follow the input's. `consume` emits once, with a row for each row of the input,
   * rejected ones too. */
  DECANT_EXTENDS_ROWS = 2,
  /* It changes something outside the run, so previews leave it out and trials refuse it. */
  DECANT_SIDE_EFFECTS = 4,
  /* What it gives for a row depends on that row alone, so a cluster may divide the rows. */
  DECANT_ROW_WISE = 8
};

/* What steps and job entries have in common. */
struct DecantType {
  const char* name;
  /* The type in Kettle files that it takes over, or null. */
  const char* kettle_id;
  const char* summary;
  const struct DecantOption* options;
};

/* An array of them ends with one whose name is null. Each copy of a step has a state of its own,
 * and is called from one thread at a time. No function may throw. */
struct DecantStep {
  struct DecantType type;
  unsigned flags;
  /* Adds the output fields and makes the state. `decant check` calls it too, so it must touch no
   * file and no server. */
  int (*bind)(struct DecantHost* host, const struct ArrowSchema* input, void** state);
  /* These may be null. The batch stays decant's. */
  int (*consume)(struct DecantHost* host, void* state, const struct ArrowArray* batch);
  int (*finish)(struct DecantHost* host, void* state);
  void (*release)(void* state);
};

/* An array of them ends with one whose name is null. */
struct DecantEntry {
  struct DecantType type;
  /* May clear `*success`, so that the job follows its failure hops without an error. */
  int (*run)(struct DecantHost* host, int* success);
};

struct DecantPlugin {
  /* DECANT_PLUGIN_VERSION. It comes first in every version. */
  uint32_t plugin_version;
  const char* name;
  const char* version;
  /* Either may be null. */
  const struct DecantStep* steps;
  const struct DecantEntry* entries;
};

/* The one function that a plug-in exports. What it returns must stay valid. */
__attribute__((visibility("default"))) const struct DecantPlugin* decant_plugin(void);

#ifdef __cplusplus
}
#endif

#endif
