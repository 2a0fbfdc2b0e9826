/** This file tells the planner what the checks say of a run. It is sent in the user's name, so it quotes no output. */
import type { Language, Phase, Run, TestChange, Verdict } from '../../contract.ts'
import { join } from '../quoting.ts'
import { verdictOf } from './check-wording.ts'

type Shortfall = Exclude<keyof Verdict, 'isGreen' | 'isChecking'>

interface Wording {
  green: string
  amber: string
  shortfalls: Record<Shortfall, (count: number) => string>
  finalCheck: string
  notChecked: string
  failedTries(count: number): string
  changed: string
  noTests: string
  tests: string
  kinds: Record<TestChange['kind'], string>
}

const WORDING: Record<Language, Wording> = {
  en: {
    green: 'Every check passed on the files as they are now.',
    amber: 'The checks do not vouch for the whole result:',
    shortfalls: {
      changed: () => 'The files have changed since the last check that passed.',
      failed: count => `Phases whose check failed: ${count}.`,
      unchecked: count => `Phases that were not checked: ${count}.`,
      outdated: count => `Phases that passed only on earlier files: ${count}.`,
      noTests: count => `Phases whose check ran no test: ${count}.`,
      testsChanged: count => `Existing tests, or files of a check, that the run changed: ${count}.`,
      testsUnseen: () =>
        'Some work has no checkpoints, so a change to its tests would not have been noticed, unless the executor made it with a file tool.',
      filesUnseen: () => 'Without checkpoints, an edit made outside DSH since the check would not have been noticed.',
    },
    finalCheck: 'The checks were run again on the final files.',
    notChecked: 'No check was run.',
    failedTries: count => `Tries on which the check failed: ${count}.`,
    changed: 'The files have changed since that check.',
    noTests: 'That check ran no test.',
    tests: 'It changed these existing tests, or files of its check:',
    kinds: {
      'altered': 'lines altered or removed',
      'configuration': 'the check runs or reads it',
      'deleted': 'a test was deleted',
      'skipped': 'a test is skipped',
      'singled-out': 'a test is singled out',
      'after-failure': 'changed between a failed check and a passing one',
    },
  },
  zh: {
    green: '每项检查都在现在的文件上通过了。',
    amber: '检查不能为全部结果作保：',
    shortfalls: {
      changed: () => '最后一次检查通过之后，文件又有改动。',
      failed: count => `有 ${count} 个阶段的检查未通过。`,
      unchecked: count => `有 ${count} 个阶段未经检查。`,
      outdated: count => `有 ${count} 个阶段只在较早的文件上通过了检查。`,
      noTests: count => `有 ${count} 个阶段的检查没有运行任何测试。`,
      testsChanged: count => `本次执行改动了 ${count} 个现有测试或检查所用的文件。`,
      testsUnseen: () => '部分工作没有检查点，其中对测试的改动无从发现，除非是执行者用文件工具所做。',
      filesUnseen: () => '没有检查点，检查之后在 DSH 之外所做的改动无从发现。',
    },
    finalCheck: '各项检查已在最终的文件上重新运行。',
    notChecked: '没有运行检查。',
    failedTries: count => `检查曾失败 ${count} 次。`,
    changed: '那次检查之后，文件又有改动。',
    noTests: '那次检查没有运行任何测试。',
    tests: '它改动了以下现有测试或检查所用的文件：',
    kinds: {
      'altered': '有行被修改或删除',
      'configuration': '检查会运行或读取它',
      'deleted': '有测试被删除',
      'skipped': '有测试被跳过',
      'singled-out': '只运行个别测试',
      'after-failure': '在检查失败之后、通过之前被改动',
    },
  },
}

export function describeVerdict({ verdict, finalCheck }: Run, language: Language): string | undefined {
  if (!verdict) return undefined
  const words = WORDING[language]
  const names = Object.keys(words.shortfalls) as Shortfall[]
  const lines = names.filter(name => verdict[name]).map(name => `- ${words.shortfalls[name](Number(verdict[name]))}`)
  return join(
    [verdict.isGreen ? words.green : words.amber, ...lines].join('\n'),
    finalCheck ? `${words.finalCheck} ${verdictOf(finalCheck, language)}` : undefined,
  )
}

export function describeChecking(phase: Phase, language: Language): string | undefined {
  const { sessionId, lastCheck, refusals, changedSinceCheck, tests } = phase
  if (sessionId === null) return undefined
  const words = WORDING[language]
  const changes = tests.map(({ path, kind }) => `- ${JSON.stringify(path)} (${words.kinds[kind]})`)
  return join(
    lastCheck ? verdictOf(lastCheck, language) : words.notChecked,
    refusals > 0 ? words.failedTries(refusals) : undefined,
    lastCheck?.noTests ? words.noTests : undefined,
    changedSinceCheck ? words.changed : undefined,
    changes.length > 0 ? [words.tests, ...changes].join('\n') : undefined,
  )
}
