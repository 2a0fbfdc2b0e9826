/** This file holds what a model reads about the tool that brings hidden content back, and from that tool. */
import { NOTICE } from './compaction.ts'

/**
 * `dsh-compaction-manager` uses the name `restore_context` too, and may keep its tool from the model. Beside that
 * plugin, our tool therefore has another name.
 */
export const recallToolName = (managerLoaded: boolean): string =>
  managerLoaded ? 'restore_compacted' : 'restore_context'

export const RECALL_WORDING = {
  description:
    `Read back tool calls and results that a "${NOTICE}" notice hides, exactly as they were. ` +
    'Pass the id from the notice, or a query to search all hidden content.',
  id: 'r<number> for a result, c<number> for a call group.',
  query: 'Text to look for, when you have no id.',
  page: 'For long content. Starts at 1.',

  invalid: (field: string | null, problem: string): string => `Invalid ${field ?? 'arguments'}: ${problem}`,
  nothingAsked: 'Pass "id" to restore something, or "query" to search.',
  unknownId: (id: string, latest: string): string =>
    [
      `This session has no id "${id}".`,
      'An id is r<number> for a result or c<number> for a call group.',
      latest ? `The latest hidden ids are ${latest}. Pass "query" to search them all.` : 'Nothing is hidden.',
    ].join(' '),

  callLabel: (tool: string): string => `[call ${tool}]`,
  resultLabel: (tool: string | undefined, id: string, isError: boolean | undefined): string =>
    `[${isError ? 'error' : 'result'} of ${tool}, ${id}]`,
  pageFooter: (id: string, page: number, pages: number): string =>
    `[${id}: page ${page} of ${pages}${page < pages ? `; pass page ${page + 1} for more` : ''}]`,
  noSuchPage: (id: string, pages: number): string => `${id} has ${pages} page(s).`,

  matches: (count: number, page: number, pages: number): string =>
    `${count} match(es), newest first; page ${page} of ${pages}. Pass an id to read one.`,
  onPage: (page: number): string => ` (page ${page})`,
  noMatch: 'No hidden content has that text.',
  noSuchMatchPage: (pages: number): string => `The matches fill ${pages} page(s).`,
}
