// How Kettle's functions treat their arguments.

/**
 * Makes functions of rows [name, fewest, most, guarded, ifNull, body]. If one of the first `guarded`
 * arguments is null the answer is `ifNull`, and if one is undefined so is the answer.
 */
exports.kettleFunctions = (rows) =>
  Object.fromEntries(
    rows.map(([name, fewest, most, guarded, ifNull, body]) => {
      const wanted = fewest === most ? `${fewest}` : `${fewest} to ${most}`;
      const refuse = (...values) => {
        throw new TypeError(`${name} takes ${wanted} arguments, not ${values.length}`);
      };
      return [name, host.guarded(refuse, fewest, Math.min(most, 65535) | 0, guarded, ifNull, body)];
    }),
  );
