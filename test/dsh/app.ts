import { AxeBuilder } from '@axe-core/playwright'
import { expect, type Locator, type Page } from '@playwright/test'
import { DSH_BIN } from './release.ts'
import type { Session } from './session.ts'

export type Language = 'en' | 'zh'

/** Accessible names that users and their scripts rely on. They are spelt out here so that a change fails a test. */
const WORDS = {
  options: { en: 'Execution options', zh: '执行选项' },
  execute: { en: 'Execute plan', zh: '执行计划' },
  compact: { en: 'Compact and execute', zh: '压缩后执行' },
  fresh: { en: 'Start fresh and execute…', zh: '在新会话中执行…' },
  confirmFresh: { en: 'Start fresh and execute', zh: '在新会话中执行' },
  firstMessage: { en: 'First message', zh: '首条消息' },
  back: { en: 'Back to editing in chat', zh: '回到对话修改' },
  retryCompaction: { en: 'Retry compaction', zh: '重试压缩' },
  executeAnyway: { en: 'Execute anyway', zh: '仍然执行' },
  cancel: { en: 'Cancel', zh: '取消' },
  searchModels: { en: 'Search models', zh: '搜索模型' },
  sizes: { en: 'Compare sizes', zh: '对比上下文大小' },
  instant: { en: 'Instant', zh: '即时' },
  summary: { en: 'Summary', zh: '摘要' },
  note: { en: 'Note for the executor', zh: '给执行者的备注' },
  oneClick: { en: 'Approve plan and execute in a new session', zh: '批准计划并在新会话执行' },
  retry: { en: 'Retry', zh: '重试' },
  openExecutor: { en: 'Open the executing session', zh: '打开执行会话' },
  effort: { en: 'Effort', zh: '推理等级' },
  whatChanged: { en: 'What changed', zh: '查看改动' },
  approve: { en: 'Approve', zh: '同意执行' },
  compaction: { en: 'Compaction', zh: '压缩' },
  openPlanner: { en: 'Open the planning session', zh: '打开规划会话' },
  accountMenu: { en: 'Account menu', zh: '账号菜单' },
  closePane: { en: 'Collapse right sidebar', zh: '收起右侧边栏' },
  settings: { en: 'Settings', zh: '设置' },
}

const CURRENT_SESSION = 'dsh.sessions.current'

/** DSH's page, with Great Plan in it. */
export class App {
  readonly page: Page
  readonly language: Language
  /** DSH's own plan-review card. */
  readonly card: Locator
  readonly dialog: Locator
  readonly firstMessage: Locator
  readonly composer: Locator
  readonly header: Locator

  constructor(page: Page, language: Language = 'en') {
    this.page = page
    this.language = language
    this.card = page.locator('[data-plan-review-key]')
    this.dialog = page.getByRole('dialog', { name: this.word('options') })
    this.firstMessage = this.dialog.getByRole('region', { name: this.word('firstMessage'), exact: true })
    this.header = page.getByRole('banner')
    this.composer = page.locator('[data-composer-input][contenteditable=true]').last()
  }

  word(key: keyof typeof WORDS): string {
    return WORDS[key][this.language]
  }

  /** A button, in the dialog unless another scope is given. */
  button(key: keyof typeof WORDS, scope: Locator | Page = this.dialog): Locator {
    return scope.getByRole('button', { name: this.word(key), exact: true })
  }

  /** Loads the page on this session. */
  async open(session: Session): Promise<void> {
    if (DSH_BIN) {
      // The notice's version differs between releases, so it cannot be switched off in advance.
      const notice = this.page.getByRole('dialog').getByRole('button', { name: /^(Continue|继续)$/ })
      await this.page.addLocatorHandler(notice, button => button.click())
    }
    await session.correctListing()
    // Only the first load chooses the session. After a reload DSH must find it by itself.
    const choose = await this.page.addInitScript(
      ([key, sessionId]) => {
        localStorage.setItem(key!, JSON.stringify({ sessionId }))
      },
      [CURRENT_SESSION, session.id],
    )
    await this.page.goto(session.dsh.url)
    await choose.dispose()
  }

  /** Loads the page on a session with a pending review, and opens the dialog from its card. */
  async openDialog(session: Session): Promise<void> {
    await this.open(session)
    await this.button('options', this.card).click()
    await expect(this.button('execute')).toBeEnabled()
  }

  /** DSH opens a plan under review in a pane, which covers the card on a phone. */
  async closePlanPane(): Promise<void> {
    await this.button('closePane', this.page).click()
  }

  async openPreview(): Promise<void> {
    await this.button('fresh').click()
    await expect(this.firstMessage).toBeVisible()
  }

  /** A preview in phases shows its message only on request. */
  async unfoldMessage(): Promise<void> {
    await this.button('firstMessage').click()
  }

  /** Confirms the preview, and returns the message that it showed. */
  async confirmPreview(): Promise<string> {
    await expect(this.button('confirmFresh')).toBeEnabled()
    if (!(await this.firstMessage.isVisible())) await this.unfoldMessage()
    const shown = await this.firstMessage.textContent()
    await this.button('confirmFresh').click()
    return shown!
  }

  async chooseModel(name: string, effort?: string): Promise<void> {
    await this.dialog.getByRole('option', { name }).click()
    if (effort) await this.select(this.word('effort')).selectOption({ label: effort })
  }

  select(name: string): Locator {
    return this.dialog.getByRole('combobox', { name, exact: true })
  }

  /** The failure with this code, as the dialog shows it. */
  problem(code: string): Locator {
    return this.dialog.locator(`[data-code="${code}"]`)
  }

  /** Opens Settings → Great Plan. */
  async openSettings(): Promise<Locator> {
    await this.button('accountMenu', this.page).click()
    await this.page
      .getByRole('menuitem', {
        name: new RegExp(`^${this.word('settings')}`),
      })
      .click()
    const settings = this.page.getByRole('dialog')
    await settings.getByRole('button', { name: 'Great Plan' }).click()
    await expect(settings.getByRole('switch').first()).toBeVisible()
    return settings
  }

  /** Opens the Compaction panel from the sidebar. */
  async openCompactionPanel(): Promise<Locator> {
    const name = this.word('compaction')
    await this.button('compaction', this.page).click()
    return this.page.getByRole('region', { name, exact: true })
  }

  currentSessionId(): Promise<string> {
    return this.page.evaluate(key => JSON.parse(localStorage.getItem(key)!).sessionId, CURRENT_SESSION)
  }

  /** Types a message or a command into the composer and sends it. */
  async type(line: string): Promise<void> {
    // On the bare name of a command that takes input, Enter only picks it from the menu.
    await this.composer.fill(/^\/\S+$/.test(line) ? `${line} ` : line)
    await this.composer.press('Enter')
  }

  /** Fails if axe finds anything inside `scope`. */
  async expectAccessible(scope: Locator = this.dialog): Promise<void> {
    await scope.evaluate(async element => {
      element.setAttribute('data-axe-scope', '')
      const ending = element
        .getAnimations({ subtree: true })
        .filter(animation => animation.effect?.getComputedTiming().endTime !== Infinity)
      await Promise.allSettled(ending.map(animation => animation.finished))
    })
    const { violations } = await new AxeBuilder({ page: this.page })
      .include('[data-axe-scope]')
      .setLegacyMode()
      .analyze()
    await scope.evaluate(element => element.removeAttribute('data-axe-scope'))
    expect(
      violations.flatMap(({ id, nodes }) => nodes.map(node => `${id}: ${node.html}\n${node.failureSummary}`)),
    ).toEqual([])
  }
}
