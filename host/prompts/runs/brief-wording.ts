/** This file holds our own words on an executor's task. */
import type { Language } from '../../contract.ts'
import type { Division } from '../../plan/phases/division.ts'

interface Wording {
  /** The intro is the same for every phase, since it precedes the plan. */
  intro: string
  own(phase: string): string
  others: string
  last: string
  leftOut: Record<NonNullable<Division['skipped'][number]['why']> | 'dropped', string>
  planFile(path: string): string
  ranBefore: string
  check: string
  checkInPlace: string
  tests: Record<'reporting' | 'inPlace', string>
  git: string
  alone: string
  finish: string
  /** The closing follows DSH's words of approval. */
  closing(phase: string): string
}

const KEEP_TESTS: Record<Language, string> = {
  en:
    'Do not weaken existing tests, or what runs them, unless the plan asks for that: do not delete, skip, single out ' +
    'or loosen any. The user is shown every change to them.',
  zh: '除非计划有此要求，不要削弱现有的测试及其运行方式：不要删除、跳过、只运行个别测试，也不要放宽断言。对它们的每一处改动都会展示给用户。',
}

export const BRIEF_WORDING: Record<Language, Wording> = {
  en: {
    intro:
      'You are carrying out one phase of a plan that the user has reviewed and approved. Each phase has a session of ' +
      'its own. The whole plan comes first, and then your phase. The wait for approval is over, so do not plan again ' +
      'or ask whether to begin. Tool permissions still apply.',
    own: phase => `That was the whole plan. Yours is ${phase}, and this is its text:`,
    others: 'The other phases are not yours. Read them, and the rest of the plan, as background and constraints.',
    last: 'Yours is the last, so the final checks that the plan asks for outside its phases are yours too.',
    leftOut: {
      done: 'The plan marks these as done already. Build on them, and do not do them again:',
      deferred: 'The plan keeps these for later, so they are no part of this run:',
      dropped: 'The user left these out of the run, so do not carry them out:',
    },
    planFile: path =>
      `The user keeps the plan in the file ${path}, and its relative links start from that file's folder. Tick there ` +
      'what you have finished, and only that: turn "[ ]" into "[x]", or set the status that the file gives it. Where ' +
      'it has neither, add "✅" to the end of its heading. Change nothing else in the file. If its text differs from ' +
      'the plan that you were given, follow the one that you were given. If it is gone or cannot be written, go on without it.',
    ranBefore:
      'This work has been started before, and what was changed then may still be in the directory. See how things stand before you change anything.',
    check:
      'The user chose this check for your work. It is run in your directory when you report "done", and the report counts only if it passes:',
    checkInPlace:
      'The user chose this check for your work. It is run in your directory when you end your turn, and the work counts as done only if it passes:',
    tests: {
      reporting: `${KEEP_TESTS.en} If a test is itself wrong, the right answer is to report "blocked" and say why.`,
      inPlace: `${KEEP_TESTS.en} If a test is itself wrong, leave it and tell the user why.`,
    },
    git: 'Do not commit, stage or switch branches unless the plan says so. The user reviews your changes and commits them.',
    alone:
      'This run goes on by itself, and the user may be away. Settle small matters sensibly, and note them in your ' +
      'report. Ask only where a wrong guess would be costly, since the run then waits for the answer.',
    finish:
      'End by calling the finish_phase tool: with "done" once your work is carried out and checked, or with "blocked" if you cannot go on.',
    closing: phase => `; carry out your phase, ${phase}, starting with your next step.`,
  },
  zh: {
    intro:
      '你要执行一份用户已经审阅并批准的计划中的一个阶段，每个阶段使用一个独立的会话。下面先给出整份计划，再给出你的阶段。' +
      '用户已经批准，不要重新规划，也不要询问是否开始。工具权限仍然有效。',
    own: phase => `以上是整份计划。你负责的是 ${phase}，其原文如下：`,
    others: '其他阶段不归你执行。请把它们和计划的其余内容当作背景与约束。',
    last: '你负责的是最后一个阶段，因此计划在各阶段之外要求的最终检查也由你完成。',
    leftOut: {
      done: '计划已把以下部分标记为完成。请在其基础上继续，不要重做：',
      deferred: '计划把以下部分留待以后，它们不属于本次执行：',
      dropped: '用户没有把以下部分纳入本次执行，不要执行它们：',
    },
    planFile: path =>
      `用户把计划保存在文件 ${path} 中，计划里的相对链接以该文件所在的文件夹为起点。请在该文件中勾选你已完成的内容，且只勾选这些：` +
      '把 "[ ]" 改为 "[x]"，或更新文件为它标注的状态；两者都没有时，在它的标题末尾加上 "✅"。不要改动文件的其他内容。' +
      '文件内容与你收到的计划不一致时，以你收到的计划为准。如果文件已不存在或无法写入，照常继续。',
    ranBefore: '这项工作此前已经开始过，当时的改动可能仍在目录中。动手之前，请先查看现状。',
    check: '用户为你的工作选定了下面的检查命令。你报告 "done" 时，它会在你的目录中运行；只有检查通过，报告才算数：',
    checkInPlace:
      '用户为你的工作选定了下面的检查命令。你结束本轮时，它会在你的目录中运行；只有检查通过，工作才算完成：',
    tests: {
      reporting: `${KEEP_TESTS.zh}如果是测试本身有误，正确的做法是报告 "blocked" 并说明原因。`,
      inPlace: `${KEEP_TESTS.zh}如果是测试本身有误，请不要改它，并告诉用户原因。`,
    },
    git: '除非计划有此要求，不要提交、暂存或切换分支。你的改动由用户审阅后再提交。',
    alone:
      '本次执行会自动继续，用户可能不在。小事请自行合理决定，并在报告中注明。只有猜错的代价很大时才提问，因为提问后执行会一直等待答复。',
    finish: '最后请调用 finish_phase 工具：你的工作已完成并通过检查时用 "done"，无法继续时用 "blocked"。',
    closing: phase => `. 请从下一步起执行你的阶段：${phase}。`,
  },
}
