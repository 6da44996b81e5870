// How Kettle's functions treat their arguments.

/**
 * Makes functions of rows [name, fewest, most, guarded, ifNull, body]. If one of the first `guarded`
 * arguments is null the answer is `ifNull`, and if one is undefined so is the answer.
 */
exports.kettleFunctions = (rows) => Object.fromEntries(rows.map(([name, fewest, most, guarded, ifNull, body]) => {
  const wanted = fewest === most ? `${fewest}` : `${fewest} to ${most}`;
  const checked = (...values) => {
    if (values.length < fewest || values.length > most) {
      throw new TypeError(`${name} takes ${wanted} arguments, not ${values.length}`);
    }
    for (let i = 0; i < guarded && i < values.length; i++) {
      if (values[i] === null) return ifNull;
      if (values[i] === undefined) return undefined;
    }
    return body(...values);
  };
  return [name, checked];
}));
