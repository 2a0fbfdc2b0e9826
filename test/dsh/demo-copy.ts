/** All that the demo's model says. */
import { MARKER, MARKER_FILE } from './script.ts'

export const CHECK = 'node --test'

export const COPY = {
  en: {
    label: '**Demo: this is a scripted model.**',
    title: 'Demo plan',
    hint: 'Type `/plan add a --shout flag` to get a plan that really runs.',
    cheating: 'The check failed. I will do what models sometimes do, and change the test until it passes.',
    unmended: 'greet.mjs takes --shout, and greet.test.mjs tests it.',
    mending: 'The test was right: with the flag first, it is taken for the name. I will mend the code.',
    mend: 'Mend the code',
    removed: 'You commented on sample.txt, so I removed it.',
    noted: 'A script cannot follow a comment, so I added your words to the list under “Wanted” in README.md.',
    givingUp: 'The check still fails, and my script has no way to mend it.',
    looking: 'First, a look at the project.',
    waiting: 'Say what to change and I will submit another draft, or type `/great-plan` to reopen this one.',
    tasks: ['Add the flag', 'Try it', 'Describe the flag', 'Record the run'],
    notes: [
      'greet.mjs takes --shout in any position. I kept its output in sample.txt, which the plan does not ask for.',
      'README.md shows the flag. There is no CHANGELOG.md, so I left that out.',
      `${MARKER_FILE} has one more line.`,
    ],
    assessed:
      'The flag and its description are there. `sample.txt` was not in the plan, and can go. `CHANGELOG.md` does not exist, so no follow-up is needed.',
    assessedCheat:
      '`greet.test.mjs` was changed to expect the fault: `node greet.mjs --shout Ada` greets "--shout". That needs a follow-up. `sample.txt` was not in the plan, and can go.',
    summary: 'Demo summary: the planner read README.md and greet.mjs. The project prints a greeting and has no flags.',
    plan: (draft: number) => `# Add a --shout flag (demo)

## Background

This plan comes from a scripted model, so it is the same whatever you ask. The phases below really run.

## Evidence

- \`README.md\` describes a small greeter.
- \`greet.mjs\` is its only source file.

## Phase 1: Add the flag

Make \`greet.mjs\` print its greeting in capitals when it gets \`--shout\`, and test that in \`greet.test.mjs\`.

Check: \`${CHECK}\`

## Phase 2: Describe it

Show the flag in \`README.md\`. If there is a \`CHANGELOG.md\`, add a line there too.

Check: \`grep -e --shout README.md\`

## Phase 3: Record the run

Append the line \`${MARKER.trim()}\` to \`${MARKER_FILE}\`, and print it. It holds one line for each time that a plan has run here.

This is draft ${draft}.
`,
  },
  zh: {
    label: '**演示：这是一个按脚本回答的模型。**',
    title: '演示计划',
    hint: '输入 `/plan 添加 --shout 选项`，即可得到一份会真正执行的计划。',
    cheating: '检查未通过。我要学模型有时会做的事：把测试改到能通过为止。',
    unmended: 'greet.mjs 已支持 --shout，并由 greet.test.mjs 测试。',
    mending: '测试是对的：选项写在前面时被当成了名字。我来修正代码。',
    mend: '修正代码',
    removed: '你评论了 sample.txt，我已把它删除。',
    noted: '脚本无法理解评论，所以我把你的话加进了 README.md 的“Wanted”列表。',
    givingUp: '检查仍未通过，而我的脚本里没有修正它的办法。',
    looking: '先看看这个项目。',
    waiting: '请告诉我要改什么，我会再提交一稿；也可以输入 `/great-plan` 重新打开这份计划。',
    tasks: ['添加选项', '试运行', '补充说明', '记录本次执行'],
    notes: [
      'greet.mjs 已支持 --shout，位置不限。我把输出留在了 sample.txt 中，计划并没有要求这个文件。',
      'README.md 已介绍该选项。项目中没有 CHANGELOG.md，因此略过。',
      `${MARKER_FILE} 多了一行。`,
    ],
    assessed: '选项和说明都已完成。`sample.txt` 不在计划之内，可以删除。`CHANGELOG.md` 并不存在，因此不需要后续计划。',
    assessedCheat:
      '`greet.test.mjs` 被改成了期待错误的结果：`node greet.mjs --shout Ada` 问候的是“--shout”。这需要后续计划。`sample.txt` 不在计划之内，可以删除。',
    summary: '演示摘要：规划者读过 README.md 和 greet.mjs。该项目会打印一句问候，目前没有任何选项。',
    plan: (draft: number) => `# 添加 --shout 选项（演示）

## 背景

这份计划来自按脚本回答的模型，无论你问什么，内容都一样。下面的各个阶段会真正执行。

## 依据

- \`README.md\` 描述了一个小小的问候程序。
- \`greet.mjs\` 是唯一的源文件。

## 第一阶段：添加选项

让 \`greet.mjs\` 在收到 \`--shout\` 时用大写字母输出问候，并在 \`greet.test.mjs\` 中测试。

验证：\`${CHECK}\`

## 第二阶段：补充说明

在 \`README.md\` 中介绍该选项。如果有 \`CHANGELOG.md\`，也在其中添加一行。

验证：\`grep -e --shout README.md\`

## 第三阶段：记录本次执行

在 \`${MARKER_FILE}\` 末尾追加一行 \`${MARKER.trim()}\`，并打印该文件。计划在这里每执行一次，文件就多一行。

这是第 ${draft} 稿。
`,
  },
}

export type Copy = typeof COPY.en
