// The shell's builtins and the standard utilities, in both their GNU and their BSD forms.
import { type Conduct, changes, each, guarded, looks, type Output, type Program, UNKNOWN } from './conduct.ts';
import { isHarmlessSetting } from './expansions.ts';
import { argumentsOf, textsOf, type Word } from './words.ts';

/** A reader, unless it is given one of these flags. */
function readerWithout(writing: string, output: Output = 'facts', valued = ''): Program {
  return guarded((args) => (argumentsOf(args, valued).has(writing) ? UNKNOWN : looks(output)));
}

/** With no file of its own, it passes on what it is fed. `scripts` counts the operands that are not files. */
function filter(passes: Output, valued = '', scripts = 0): Program {
  return (args) => looks(argumentsOf(args, valued).operands.length > scripts ? 'text' : passes);
}

const SEARCH_VALUES = 'e f m A B C regexp file max-count context include exclude exclude-dir';

export function search(args: readonly Word[], valued = SEARCH_VALUES): Conduct {
  const given = argumentsOf(args, valued);
  if (given.has('l c q files-with-matches')) return looks();
  if (given.has('n line-number')) return looks('numbered-matches');
  return looks('matches');
}

const ADDRESS = String.raw`(?:\d+(?:~\d+)?|\$|[+~]\d+|/(?:\\.|[^\\/\n])*/I?)`;
const DELIMITED = String.raw`(?:\\.|(?!\1)[^\\\n])*\1`;
/** Every command but those that write a file or run a program: `w`, `e`, and `s` with either as a flag. */
const HARMLESS_SED = new RegExp(
  String.raw`[\s;]*(?:${ADDRESS}(?:, ?${ADDRESS})? ?!? ?)?(?:[{}pdqQnNPDgGhHxl=]|[sy]([^\w\s\\])${DELIMITED}${DELIMITED}[gpiI\d]*|[aic](?:\\\n|[^\n])*)[\s;]*`,
  'gy',
);

function sed(args: readonly Word[]): Conduct {
  // BSD's `-i` takes the backup's suffix as a word of its own, which is empty for no backup.
  const inPlace = args.findIndex(({ text }) => /^(-[nErsuz]*i|--in-place)$/.test(text));
  const rest = inPlace < 0 ? args : args.toSpliced(inPlace, args[inPlace + 1]?.text === '' ? 2 : 1);
  const given = argumentsOf(rest, 'e expression');
  const expressions = given.valuesOf('e expression');
  const files = given.operands.slice(expressions.length > 0 ? 0 : 1);
  const scripts = expressions.length > 0 ? expressions : [given.operands[0]?.text ?? ''];
  const known =
    given.hasOnly('n E r s u z e quiet silent expression regexp-extended') &&
    rest.every((word) => word.exact || files.includes(word)) &&
    scripts.every((script) => script.replace(HARMLESS_SED, '') === '');
  if (!known) return { ...UNKNOWN, output: 'text' };
  return inPlace < 0 ? looks(files.length > 0 ? 'text' : 'reworked') : changes();
}

function awk(args: readonly Word[]): Conduct {
  const given = argumentsOf(args, 'F v');
  const [program, ...files] = given.operands;
  const { text = '', exact = false } = program ?? {};
  const firstPrint = text.indexOf('print');
  const acts = /system|getline|@/.test(text) || (firstPrint >= 0 && /[>|]/.test(text.slice(firstPrint)));
  if (!exact || acts || !given.hasOnly('F v')) return { ...UNKNOWN, output: 'text' };
  return looks(files.length > 0 ? 'text' : 'reworked');
}

/** Its second operand is a file to write. */
function converter(passes: Output, valued: string): Program {
  return guarded((args) => {
    const { operands } = argumentsOf(args, valued);
    return operands.length > 1 || operands.some(({ exact }) => !exact) ? UNKNOWN : filter(passes, valued)(args);
  });
}

function curl(args: readonly Word[]): Conduct {
  const valued = 'H X d u m A header request data data-raw json user max-time connect-timeout retry';
  const given = argumentsOf(args, `${valued} o output`);
  const saves = !given.hasOnly(`${valued} s S L f i I k v silent show-error location fail compressed`);
  const sends = given.has('X d request data data-raw json');
  const fetchesBrief = !saves && !sends && given.operands.some(({ text }) => BRIEF_ADDRESS.test(text));
  // Even a GET can set something off at the other end.
  return { ...changes('text'), fetchesBrief };
}

export const BRIEF_ADDRESS =
  /\/(issues?|pulls?|merge_requests|pullrequests|discussions)\/(comments\/)?([A-Z]+-)?\d+(\/(comments|reviews|notes|discussions|timeline)\b[^?]*)?\/?(\?|$)/;

export const UTILITIES: [string, Program][] = [
  ...each('cd pwd echo true false : test [ sleep wait exit break continue read seq', () => looks()),
  ...each('ls wc stat du df which type whoami id uname nproc ps pgrep lsof printenv sw_vers', () => looks()),
  ...each('basename dirname realpath readlink cmp cksum md5 md5sum shasum sha1sum sha256sum', () => looks()),
  ...each('diff comm paste join od hexdump strings zcat', () => looks('text')),
  ...each('head tail', filter('selection', 'n c lines bytes')),
  ...each('cat tac rev column fold expand', filter('reworked')),
  ...each('grep egrep fgrep', search),
  ...each('awk gawk', guarded(awk)),
  ...each('sed gsed', guarded(sed)),
  ['nl', filter('reworked', 'b w s v n')],
  ['cut', filter('reworked', 'b c d f')],
  ['tr', () => looks('reworked')],
  ['jq', filter('reworked', '', 1)],
  ['uniq', converter('reworked', 'f s w')],
  ['xxd', converter('reworked', 'l s c g')],
  [
    'sort',
    guarded((args) =>
      argumentsOf(args, 'k t').has('o output compress-program') ? UNKNOWN : filter('selection', 'k t')(args),
    ),
  ],
  [
    'rg',
    guarded((args) => {
      const valued = `${SEARCH_VALUES} g t T r M glob type replace`;
      return argumentsOf(args, valued).has('pre hostname-bin') ? UNKNOWN : search(args, valued);
    }),
  ],
  ['base64', readerWithout('o output', 'text')],
  ['bat', readerWithout('pager generate-config-file', 'text')],
  ['yq', readerWithout('i s inplace in-place split-exp', 'text')],
  ['fd', readerWithout('x X exec exec-batch', 'facts', 'e t E d')],
  ['tree', readerWithout('o R', 'facts', 'I P L')],
  ['file', readerWithout('C compile')],
  ['printf', (args) => (args[0]?.text === '-v' ? UNKNOWN : looks())],
  ['date', (args) => (args.every(({ text }) => /^(\+|-[uRI])/.test(text)) ? looks() : changes())],
  ['set', (args) => (/^([-+][euxo]+( pipefail)?( |$))+$/.test(textsOf(args)) ? looks() : UNKNOWN)],
  ['export', (args) => (args.every(({ text }) => isHarmlessSetting(text)) ? looks() : UNKNOWN)],

  ...each('mkdir rmdir mktemp chmod kill pkill touch rm mv cp', () => changes()),
  ['tee', () => changes('selection')],
  ['curl', guarded(curl)],
];
