- case: each field is one argument, which no shell reads
  steps:
    - rows: {fields: [program, mask, text], data: [[printf, '[%s]\n\n', "a; echo $HOME 'b'"], [printf, "<%s>", null]]}
    - run_process: {command_field: program, argument_fields: [mask, text]}
    - select: {fields: [output, error, exit_status]}
  expect:
    select: [["[a; echo $HOME 'b']\n", "", 0], ["<>", "", 0]]

- case: Kettle cuts the command at blanks, and may go on after a failure
  behaviour: kettle
  steps:
    - rows: {fields: [command], data: ['printf  \n"a"\nb\n', "false", no-such-program]}
    - run_process:
        command_field: command
        separate_arguments: false
        must_succeed: false
        line_delimiter: "+"
    - select: {fields: [output, error, exit_status]}
  expect:
    select:
      - ['"a"+b', "", 0]
      - ["", "", 1]
      - [null, 'cannot run "no-such-program": No such file or directory', 1]

- case: a failure goes to the error hop
  steps:
    - rows: {fields: [program, flag, code], data: [[sh, -c, "echo no >&2; exit 3"], [sh, -c, "kill $$"], [sh, -c, ":"]]}
    - run_process: {command_field: program, argument_fields: [flag, code]}
      on_error: {to: bad, description_field: why}
    - {select: {fields: [exit_status]}, name: good}
    - {select: {fields: [why]}, name: bad}
  expect:
    good: [[0]]
    bad: [['"sh" ended with status 3: no'], ['"sh" ended with status 143: ']]

- case: output has a limit
  steps:
    - rows: {fields: [program], data: ["yes"]}
    - run_process: program
  error: ['"yes" wrote more than 64 MB']
