/** This file names the user's uncommitted files to an executor. A name can be any text, so it is not in the user's name. */
import type { Language } from '../../contract.ts'
import { BACKGROUND_WORDING } from './background-wording.ts'

export const UNCOMMITTED_WORDING: Record<Language, { summary: string; lead: string }> = {
  en: {
    summary: 'Files that you had left uncommitted',
    lead:
      'This is from Great Plan, not from the user. These files, from the top of the repository, had uncommitted ' +
      'changes when the plan first ran. Those changes are the user’s: do not revert, stash or overwrite them.',
  },
  zh: {
    summary: '你留下的未提交文件',
    lead: '以下内容来自 Great Plan，不是用户的话。计划首次执行时，下列文件（路径从仓库顶层算起）已有未提交的改动。那些改动属于用户：不要还原、贮藏或覆盖它们。',
  },
}

export function describeUncommitted({ paths, more }: { paths: string[]; more: number }, language: Language): string {
  return [
    UNCOMMITTED_WORDING[language].lead,
    ...paths.map(path => `- ${JSON.stringify(path)}`),
    ...(more > 0 ? [BACKGROUND_WORDING[language].moreFiles(more)] : []),
  ].join('\n')
}
