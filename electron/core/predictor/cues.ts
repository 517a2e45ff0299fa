// Kinds of word that say how much work a prompt asks for. Grouping them lets a few thousand prompts teach each kind's weight.

const words = (list: string): ReadonlySet<string> => new Set(list.split(' '));

export const CHANGE_VERBS = words(
  'fix add implement create build refactor remove update change rename move replace migrate extract rewrite make write ' +
    'delete convert split address resolve apply introduce support improve simplify clean cleanup port integrate',
);

export const QUESTION_WORDS = words(
  "what what's why how is are does do did should which where when who would will was isn't doesn't don't have has",
);

export const AGREEMENT = words('yes yeah yep yup sure ok okay go proceed continue sounds lgtm');

export const OBJECTION = words('no nope wait stop sorry');

/** Words that can come before the one that says what a prompt wants. */
export const PREAMBLE = words(
  "ok okay so and but hmm hmmm wait also q question now yes please can could you we let's lets then",
);

/** Counted wherever they stand. */
export const VOCABULARIES: readonly ReadonlySet<string>[] = [
  CHANGE_VERBS,
  words(
    'implement implementation refactor refactoring migrate migration rewrite redesign feature architecture restructure',
  ),
  words("please let's lets want need ahead"),
  words('explain summarise summarize summary tell give describe show think wondering thoughts opinion draft list'),
  words('commit push stage amend'),
  words('pr prs pull'),
  words('rebase conflict conflicts merge'),
  words('error errors fail fails failed failing failure bug broken crash crashes wrong panic exception still issue'),
  words('test tests lint linter linting ci e2e'),
  words('review comment comments feedback'),
  words('investigate debug analyse analyze look check find explore research audit'),
  words('all every everything everywhere each both across whole'),
  words('then also after'),
  words('just only quick quickly small typo simple short'),
  words('plan'),
  words('readme doc docs documentation changelog md'),
  words('should must needs'),
  words('thanks thank hello hi'),
];

/** Matched against the text itself, so these work in any language. */
export const SHAPES: readonly RegExp[] = [
  /^\//,
  /[?？؟]/g,
  /[?？؟]$/,
  /`/g,
  /\w\/\w|\w\.(?:go|tsx?|jsx?|py|cs|rs|md|json)\b/g,
  /https?:\/\//g,
  /\n *(?:-|\d{1,3}[.)]) /g,
  /\n#{1,6} /g,
  /^\p{Lu}/u,
];
