- case: finds the closest text, all within reach, or one that sounds alike
  behaviour: kettle
  steps:
    - {rows: {fields: [name, id], data: [[Robert, 1], [Rupert, 2], [Martha, 3]]}, name: people}
    - rows: {fields: [typed], data: [robret, Marhta, Xavier, null]}
    - fuzzy_match:
        {table: people, field: typed, table_field: name, algorithm: damerau_levenshtein, max: 2,
         ignore_case: true, measure_field: edits, values: id}
      name: closest
    - fuzzy_match: {table: people, field: typed, table_field: name, max: 4, all: true, ignore_case: true}
      from: rows
      name: all
    - fuzzy_match: {table: people, field: typed, table_field: name, algorithm: soundex, measure_field: code}
      from: rows
      name: sound
  expect:
    closest: [[robret, Robert, 1, "1"], [Marhta, Martha, 1, "3"], [Xavier, null, null, null], [null, null, null, null]]
    all: [[robret, "Robert,Rupert"], [Marhta, Martha], [Xavier, null], [null, null]]
    sound: [[robret, Rupert, R163], [Marhta, Martha, M630], [Xavier, null, null], [null, null, null]]

- case: measures similarity in any letter case
  steps:
    - {rows: {fields: [name], data: [MARTHA, French]}, name: words}
    - rows: {fields: [typed], data: [marhta, france]}
    - fuzzy_match: {table: words, field: typed, table_field: name, algorithm: jaro_winkler, min: 0.96, max: 0.962}
      name: winkler
    - fuzzy_match: {table: words, field: typed, table_field: name, algorithm: letter_pairs, measure_field: share}
      from: rows
      name: pairs
  expect:
    winkler: [[marhta, MARTHA], [france, null]]
    pairs: [[marhta, MARTHA, 0.4], [france, French, 0.4]]
