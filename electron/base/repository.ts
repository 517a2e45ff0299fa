// Where a folder stands in a git repository, read from git's own files so that no program has to be started.
import fs from 'node:fs';
import path from 'node:path';

export interface Checkout {
  /** The top of the working tree that holds the folder. */
  root: string;
  /** The repository's main working tree. It differs from `root` only in a linked worktree. */
  main: string;
}

export function checkoutOf(folder: string): Checkout | undefined {
  if (fs.existsSync(path.join(folder, '.git'))) return { root: folder, main: mainCheckout(folder) ?? folder };
  const parent = path.dirname(folder);
  return parent === folder ? undefined : checkoutOf(parent);
}

/** The same folder in the repository's main working tree, where it lies in a linked one. */
export function inMainCheckout(folder: string): string {
  const checkout = path.isAbsolute(folder) ? checkoutOf(folder) : undefined;
  return checkout ? path.join(checkout.main, path.relative(checkout.root, folder)) : folder;
}

function mainCheckout(root: string): string | undefined {
  const pointer = (folder: string, name: string): string => {
    const text = fs.readFileSync(path.join(folder, name), 'utf8');
    return fs.realpathSync(path.resolve(folder, text.replace(/^gitdir:/, '').trim()));
  };
  try {
    const own = pointer(root, '.git');
    const common = pointer(own, 'commondir');
    // Any folder can claim to be a worktree. The repository has to agree.
    const isListed = path.dirname(pointer(own, 'gitdir')) === fs.realpathSync(root);
    return isListed && path.basename(common) === '.git' ? path.dirname(common) : undefined;
  } catch {
    // An ordinary clone, or a submodule.
    return undefined;
  }
}
