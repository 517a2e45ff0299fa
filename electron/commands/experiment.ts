import type { Command } from 'commander';

export function register(program: Command): void {
  program.command('experiment').description('Run the same tasks with and without projection, and compare');
}
