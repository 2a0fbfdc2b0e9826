/** What a section is about, from the words that plans use in their headings. */

const either = (english: string, chinese: string) => new RegExp(String.raw`\b(?:${english})\b|${chinese}`, 'i')

const BACKGROUND = either(
  'overview|summary|background|context|motivation|goals?|objectives?|scope|problems?|requirements?|assumptions?|constraints?' +
    '|principles?|decisions?|design|architecture|risks?|alternatives?|options?|questions?|criteria|acceptance|metrics' +
    '|rollback|appendix|references?|notes|glossary|stories|story|scenarios?|examples?|usage|current|status|progress' +
    '|results?|findings?|analysis|future|follow-ups?|estimates?|introduction|conclusion|prerequisites|revision history',
  '概述|概览|总览|摘要|总结|背景|目标|范围|问题|需求|假设|约束|原则|决策|设计|架构|风险|备选|替代|验收|标准|指标|回滚|附录|参考|备注' +
    '|注意|故事|场景|示例|现状|当前|状态|进度|结果|效果|分析|后续|不做|描述|结论|(?:开发|工作|执行)(?:日志|记录)',
)
const CHECKING = either('tests?|testing|verification|validation|qa', '测试|验证')
const ORDER = either(
  'steps|step-by-step|tasks|phases|stages|milestones|to-?dos?|roadmap|breakdown|work items|plan of work|sequence|order' +
    '|(?:implementation|execution|action|work|migration|delivery) (?:plan|checklist)',
  '步骤|阶段(?:计划|划分|规划|安排)|分阶段|里程碑|顺序|路线图|待办|任务(?:列表|清单|拆分|分解|拆解)|(?:实施|执行|实现|开发|行动|迁移)(?:计划|清单|路径|阶段|任务)',
)
const WORK = either(
  'implementation|execution|changes|plan|approach|work|fix(?:es)?',
  '实施|实现|执行|改动|修改|变更|改造|方案|计划|任务',
)

/** Words that number something other than work, as in "Risk 2". */
const LISTED = either(
  'r|q|d|v|n?fr|req|ac|us|tc|adr|case|test|approach|solution|rule|reason|cause|layer|level|figure|table|version|flow|pattern',
  '方案|选项|用例|规则|原因|情况',
)

/** `order` announces the order of work; `work` only speaks of the work; `checking` is how it will be tested. */
export type Topic = 'order' | 'work' | 'checking' | 'background' | 'other'

export function topicOf(title: string): Topic {
  if (ORDER.test(title) && !/next steps|reproduc|rollback|复现|回滚|后续/i.test(title))
    return CHECKING.test(title) && !WORK.test(title) ? 'checking' : 'order'
  if (BACKGROUND.test(title)) return 'background'
  if (CHECKING.test(title)) return 'checking'
  return WORK.test(title) ? 'work' : 'other'
}

export function numbersWork(word: string): boolean {
  return !BACKGROUND.test(word) && !LISTED.test(word)
}
