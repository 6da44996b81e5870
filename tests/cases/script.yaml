- case: fields are plain values, and let starts afresh in each row
  steps:
    - rows:
        fields: [{name: item}, {name: price, type: number}, {name: count, type: integer}]
        data: [[pen, 1.5, 4], ["", 2, null], [null, 0.25, 2]]
    - script:
        code: |
          const total = price * (count ?? 0);
          let unit = "s", note
          if (item === "pen") note = `${count} ${item}${unit}`;
        fields: [{name: total, type: number}, note]
      name: out
  expect:
    out: [[pen, 1.5, 4, 6.0, 4 pens], ["", 2.0, null, 0.0, null], [null, 0.25, 2, 0.5, null]]

- case: start and end scripts keep state, and putRow adds rows
  steps:
    - rows: {fields: [words], data: ["a b", "", "c"]}
    - script:
        start: let count = 0;
        code: |
          for (const word of words.split(" ").filter(Boolean)) putRow([words, word, ++count]);
          trans_Status = SKIP_TRANSFORMATION;
        end: putRow([null, "total", count]);
        fields: [word, {name: place, type: integer}]
  expect:
    script: [[a b, a, 1], [a b, b, 2], [c, c, 3], [null, total, 3]]

- case: skipped rows go, and a result may replace a field with another type
  steps:
    - rows: {fields: [{name: n, type: integer}, tag], data: [[1, a], [2, b], [3, c], [4, d]]}
    - script:
        code: if (n === 2) trans_Status = SKIP_TRANSFORMATION; var half = n / 2;
        fields: [{name: half, rename: n, replace: true, type: number}]
  expect_fields: {script: "n Number, tag String"}
  expect:
    script: [[0.5, a], [1.5, c], [2.0, d]]

- case: copied values keep every digit
  steps:
    - rows:
        fields: [{name: id, type: integer}, {name: sum, type: decimal}, {name: at, type: timestamp}]
        data: [["9007199254740993", "12345678901234567890.12", "2020-01-02T03:04:05.123456789Z"]]
    - script:
        code: var a = id + 2n, b = sum, c = at;
        fields: [{name: a, type: integer}, {name: b, type: decimal}, {name: c, type: timestamp}]
    - script:
        code: var same = `${a} ${b.valueOf() > 1e19}`
        fields: [same]
    - select: {fields: [same, b, c]}
  expect:
    select: [[9007199254740995 true, "12345678901234567890.12", "2020-01-02T03:04:05.123456789Z"]]

- case: a fraction is no integer, and the row goes to the error hop
  steps:
    - rows: {fields: [{name: n, type: integer}], data: [2, 3, 0, 4]}
    - script:
        code: if (n == 0) throw new Error("zero"); var text = "x", half = n / 2;
        fields: [text, {name: half, type: integer}]
      on_error: {to: bad, description_field: why}
    - {pass: null, name: good}
    - {pass: null, name: bad}
  expect:
    good: [[2, x, 1], [4, x, 2]]
    bad:
      - [3, 'the script''s value "1.5" is not a whole number that is exact']
      - [0, 'line 1 of the script "transform": Error: zero']

- case: an error names the line and the row
  steps:
    - rows: {fields: [name], data: [a, null]}
    - script: "var x;\nx = name.length;"
  error: ['line 2 of the script "transform"', TypeError, in row 2]

- case: dates follow the project's zone, on the day that clocks change too
  env: {TZ: America/New_York}
  steps:
    - generate: 1
    - script:
        code: |
          const made = new Date(2020, 2, 8, 5), read = new Date("2020-07-01T00:30");
          const text = `${made.getHours()} ${date2str(dateAdd(made, "d", -1), "dd HH z")}`;
        fields: [{name: made, type: date}, {name: read, type: date}, text]
  expect:
    script: [["2020-03-08T09:00:00Z", "2020-07-01T04:30:00Z", 5 07 05 EST]]

- case: fields named like JavaScript's own objects do no harm
  steps:
    - rows: {fields: [Date, Number, Math], data: [["20200131", "1,5", x]]}
    - script:
        code: var next = date2str(dateAdd(str2date(Date, "yyyyMMdd"), "m", 1), "dd") + Number + Math
        fields: [next]
  expect:
    script: [["20200131", "1,5", x, "291,5x"]]

- case: half a character becomes a question mark
  steps:
    - generate: 1
    - script: {code: 'var cut = "한😀".substring(0, 2)', fields: [cut]}
  expect:
    script: [["한?"]]

- case: endless recursion is an error
  steps:
    - generate: 1
    - script: function f() { return f() + 1; } f();
  error: [stack overflow]

- case: memory has a limit, which no error hop hides
  steps:
    - generate: 1
    - script: new ArrayBuffer(2e9)
      on_error: {to: bad}
    - {pass: null, name: bad}
  error: [more than 1 GB]

- case: Kettle's fields are objects
  behaviour: kettle
  steps:
    - rows:
        fields: [a, b, {name: flag, type: boolean}, {name: n, type: integer}]
        data: [[x, x, N, 0]]
    - script:
        code: |
          var seen = [a == b, a.equals(b), a == "x", flag ? 1 : 0, typeof n, decode(a, "x", 1, 2)];
        fields: [seen]
  expect:
    script: [[x, x, false, 0, "false,true,true,1,object,2"]]

- case: equal Java values are ==, from row to row too
  behaviour: kettle
  steps:
    - rows:
        fields: [a, {name: n, type: integer}, {name: x, type: number}]
        data: [["7", "9007199254740993", 2], ["7", "9007199254740993", 2], [b, 7, 0.5]]
    - script:
        start: var before = [];
        code: |
          var same = [0, 1, 2].map(function (i) { return row[i] == before[i]; }).join();
          same += " " + (row[0] == new java.lang.String("" + a)) + " " + (row[2] == new java.lang.Double(2));
          before = row;
        fields: [same]
  expect:
    script:
      - ["7", 9007199254740993, 2.0, "false,false,false true true"]
      - ["7", 9007199254740993, 2.0, "true,true,true true true"]
      - [b, 7, 0.5, "false,false,false true false"]

- case: Kettle's conversions of results
  behaviour: kettle
  steps:
    - rows: {fields: [{name: id, type: integer}], data: ["9007199254740993"]}
    - script:
        code: |
          var unset, cut = -2.7, nan = NaN, tenth = 0.1, text = "12", copy = id, octal = parseInt("010");
        fields:
          - unset
          - never
          - {name: cut, type: integer}
          - {name: nan, type: integer}
          - {name: tenth, type: decimal}
          - {name: text, type: integer}
          - {name: copy, type: integer}
          - {name: octal, type: integer}
  expect_log: ['no variable for "never"']
  expect:
    script:
      - [9007199254740993, undefined, null, -2, 0,
         "0.1000000000000000055511151231257827021181583404541015625", 12, 9007199254740993, 8]

- case: Kettle heeds trans_Status only if the first row defines it
  behaviour: kettle
  steps:
    - rows: {fields: [{name: n, type: integer}], data: [1, 2, 3]}
    - {script: "if (n == 2) trans_Status = SKIP_TRANSFORMATION;", name: late}
    - script: 'trans_Status = getProcessCount("r") > 2 ? SKIP_TRANSFORMATION : CONTINUE_TRANSFORMATION'
      name: early
  expect:
    late: [[1], [2], [3]]
    early: [[1], [2]]

- case: ERROR_TRANSFORMATION fails the run
  behaviour: kettle
  steps:
    - generate: 1
    - script: trans_Status = ERROR_TRANSFORMATION
  error: [ERROR_TRANSFORMATION in row 1]

- case: Kettle runs no script without rows
  behaviour: kettle
  steps:
    - rows: {fields: [a], data: []}
    - script: {code: "1", start: throw 1, end: throw 2}
  expect_log: ["script.0 - Finished processing (I=0, O=0, R=0, W=0, U=0, E=0)"]

- case: row can be changed in place and copied
  behaviour: kettle
  steps:
    - rows: {fields: [a, {name: n, type: integer, format: "000"}], data: [[bee, 7]]}
    - script:
        code: |
          var meta = getInputRowMeta();
          for (var i = 0; i < meta.size(); i++) {
            if (meta.getValueMeta(i).getTypeDesc().equals("String")) row[i] = row[i].replace("e", "o");
          }
          var more = createRowCopy(getOutputRowMeta().size());
          more[meta.size()] = meta.getString(row, 1);
          putRow(more);
          var sum = row[meta.indexOfValue("N")] + 1;
        fields: [sum]
  expect:
    script: [[boo, 7, "007"], [boo, 7, "71"]]

- case: putError rejects a row
  behaviour: kettle
  steps:
    - rows: {fields: [a], data: [x, y]}
    - script: |
        trans_Status = a == "x" ? SKIP_TRANSFORMATION : CONTINUE_TRANSFORMATION;
        if (a == "x") _step_.putError(getInputRowMeta(), row, 1, "no x", "a", "X1");
      on_error: {to: bad, description_field: why, codes_field: code}
    - {pass: null, name: good}
    - {pass: null, name: bad}
  expect:
    good: [[y]]
    bad: [[x, no x, X1]]

- case: in compatibility mode fields are Values, which change in place
  behaviour: kettle
  steps:
    - rows:
        fields: [who, {name: qty, type: integer, length: 3}, day]
        data: [[" ann ", 7, "20200131"], [null, null, null]]
    - script:
        compatible: true
        code: |
          who.trim().upper();
          var padded = qty, twice = qty.getInteger() * 2, isAnn = who.getString() == "ANN";
          var last = day.Clone().str2dat("yyyyMMdd").add_months(1);
          var before = previous ? previous.getString("who", "") : "none";
          var previous = row.Clone();
        fields: [padded, {name: twice, type: integer}, {name: isAnn, type: boolean},
                 {name: last, type: date}, before]
  expect:
    script:
      - [ANN, 7, "20200131", " 007", 14, true, "2020-02-29T00:00:00Z", none]
      - [null, null, null, "   ", 0, false, null, ANN]

- case: Kettle's functions of text and numbers
  behaviour: kettle
  steps:
    - generate: 1
    - script:
        code: |
          var text = [
            substr("abcdef", 2, 9), lpad("7", "ab", 4), replace("a.b-c", "\\.", "$0$0", "-", ""),
            trim(null), str2RegExp("x12", "(\\w)(\\d+)")[1].length(), isRegExp("b", "a", "b"),
            num2str(1234.5, "#,##0.00", "de"), str2num(" 1,234.5x"), initCap("ann lee"),
            escapeXml("<é>"), LuhnCheck("79927398713"), getOcuranceString("aXbX", "X"), trunc(-1.5),
          ].join("|");
        fields: [text]
  expect:
    script: [["cdef|abab7|a..bc||2|2|1.234,50|1234.5|Ann Lee|&lt;&#233;&gt;|true|2|-2"]]

- case: Kettle's functions of dates
  behaviour: kettle
  steps:
    - rows: {fields: [{name: d, type: date, format: yyyy-MM-dd HH:mm}], data: ["2021-01-01 10:30"]}
    - script:
        code: |
          function day(date) { return date2str(date, "yyyy-MM-dd HH"); }
          var text = [
            month(d), week(d), quarter(d), getDayNumber(d, "w"), day(dateAdd(d, "wd", 2)),
            day(truncDate(d, 3)), dateDiff(d, str2date("31.02.2021", "dd.MM.yyyy"), "d"),
            dateDiff(d, dateAdd(d, "d", -7), "wd"), day(getFiscalDate(d, "01.07.")), date2str(d), d,
          ].join("|");
        fields: [text]
    - select: {fields: [text]}
  expect:
    select:
      - ["0|1|1|6|2021-01-05 10|2021-01-01 00|60|5|2021-07-05 00|1/1/21 10:30 AM|Fri Jan 01 10:30:00 UTC 2021"]

- case: Rhino's syntax and Java's classes
  behaviour: kettle
  steps:
    - generate: 1
    - script:
        code: |
          importPackage(java.text);
          var out = [], map = new java.util.HashMap();
          for each (var key in ["zebra", "apple"]) map.put(key, 1);
          var calendar = new java.util.GregorianCalendar(new java.util.Locale("de", "DE"));
          calendar.set(2021, 0, 1);
          var Base64 = Packages.org.apache.commons.codec.binary.Base64;
          out.push(map, calendar.get(calendar.WEEK_OF_YEAR), "aBb".replace("b", "x", "gi"));
          out.push(DateFormat.getDateInstance(DateFormat.FULL, java.util.Locale.GERMANY).format(calendar.time));
          out.push(new java.lang.String(Base64.decodeBase64("aMOp"), "UTF-8").length());
          out.push(new java.math.BigDecimal("10").divide(new java.math.BigDecimal("3"), 2, 4));
          out.push(/(\d+)-(\d+)/.test("12-34") && RegExp.$2);
          out.push(org.pentaho.di.core.encryption.Encr.encryptPassword("password"));
          var text = out.join("|");
        fields: [text]
  expect:
    script:
      - ["{zebra=1.0, apple=1.0}|53|axx|Freitag, 1. Januar 2021|2|3.33|34|2be98afc86aa7f2e4bb18bd63c99dbdde"]

- case: variables, tabs and script files
  behaviour: kettle
  args: [-p, WHO=ann]
  files:
    lib.js: function shout(text) { return upper(text) + mark; }
  steps:
    - rows: {fields: [a], data: [x]}
    - script:
        tabs: [{name: marks, when: loaded, code: 'var mark = "!"'}]
        start: LoadScriptFile("lib.js"); LoadScriptFromTab("marks"); setVariable("N", 1, "p");
        code: var text = shout(a + getVariable("WHO", "") + getVariable("N", "") + getVariable("U", "?"))
        fields: [text]
  expect:
    script: [[x, "XANN1?!"]]

- case: a class that decant lacks is refused, whatever the script catches
  behaviour: kettle
  steps:
    - generate: 1
    - script: try { new java["awt"]["Color"](1); } catch (e) {}
  error: [does not support the Java class java.awt.Color, line 1]

- case: file functions
  behaviour: kettle
  files: {in.txt: abc}
  steps:
    - generate: 1
    - script:
        code: |
          copyFile("in.txt", "new/copy.txt", false);
          appendToFile("new/copy.txt", execProcess("echo d") + getFileSize("in.txt"));
          deleteFile("in.txt");
          var text = loadFileContent("new/copy.txt") + fileExists("in.txt");
        fields: [text]
  expect_files: {in.txt: null, new/copy.txt: abcd3}
  expect:
    script: [[abcd3false]]

- case: lazy text that is no number goes to the error hop
  behaviour: kettle
  files: {in.csv: "n\n1\nx\n3\n"}
  steps:
    - read_csv: {file: in.csv, lazy: true, fields: [{name: n, type: integer}]}
    - script: {code: var twice = n * 2, fields: [{name: twice, type: integer}]}
      on_error: {to: bad, codes_field: code}
    - {select: {fields: [twice]}, name: good}
    - {select: {fields: [code]}, name: bad}
  expect:
    good: [[2], [6]]
    bad: [[SCR-001]]

- case: replacing by a NULL makes a Value NULL
  behaviour: kettle
  steps:
    - rows: {fields: [text, filler], data: [["a?c", b], ["a?c", null]]}
    - script: {compatible: true, code: 'text.replace("?", filler.getString())'}
  expect:
    script: [[abc, b], [null, null]]

- case: a field is found by a computed name
  steps:
    - rows: {fields: [q1, q2], data: [[a, b]]}
    - script:
        code: var text = [1, 2].map((i) => globalThis["q" + i]).join("");
        fields: [text]
  expect:
    script: [[a, b, ab]]

- case: computed names do not let a field hide what the functions need
  steps:
    - rows: {fields: [Date, Math, Object, Number], data: [[a, b, c, d]]}
    - script:
        code: var text = globalThis["q" + 1] ?? date2str(dateAdd(str2date("2021", "yyyy"), "d", 1), "dd");
        fields: [text]
  expect:
    script: [[a, b, c, d, "02"]]

- case: Java's collections are copied, and a map changes with its views
  behaviour: kettle
  steps:
    - generate: 1
    - script:
        code: |
          var map = new java.util.LinkedHashMap(), out = [];
          map.put("d", "1"); map.put("a", "2");
          out.push(new java.util.TreeMap(map), new java.util.HashMap(map));
          out.push(new java.util.TreeSet(map.keySet()), new java.util.ArrayList(map.values()));
          out.push(map.keySet().remove("a"), map.size(), map.values().remove("1"), map.size());
          var text = out.join("|");
        fields: [text]
  expect:
    script: [["{a=2, d=1}|{d=1, a=2}|[a, d]|[1, 2]|true|1|true|0"]]

- case: a sorted map with a comparator is refused
  steps:
    - generate: 1
    - script: new java.util.TreeMap((a, b) => b - a);
  error: [a Java Comparator]

- case: Java's overloads use all their arguments, and Longs all their digits
  behaviour: kettle
  steps:
    - generate: 1
    - script:
        code: |
          var odd = new java.lang.Long("9007199254740993"), even = new java.lang.Long("9007199254740992");
          var text = [
            odd.equals(even), odd.compareTo(even), odd.equals(new java.lang.Long("9007199254740993")),
            java.math.BigDecimal.valueOf(12345, 2), java.math.BigDecimal.valueOf(odd, 1),
            new java.sql.Timestamp(121, 0, 2, 3, 4, 5, 123456789),
            new java.lang.StringBuilder().append("abcdef", 1, 3),
            dateDiff(new Date(2021, 0, 1), new Date(2021, 0, 3), "h"),
          ].join("|");
        fields: [text]
  expect:
    script: [["false|1|true|123.45|900719925474099.3|2021-01-02 03:04:05.123456789|bc|2"]]

- case: dateDiff refuses a unit that it does not know
  steps:
    - generate: 1
    - script: dateDiff(new Date(0), new Date(), "h");
  error: ['dateDiff knows no unit "h"']
