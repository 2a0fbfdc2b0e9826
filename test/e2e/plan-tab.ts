import { expect, type Locator, type Page } from '@playwright/test'
import type { App } from '../dsh/app.ts'

/** The Plan tab of the session that an `App` shows. */
export class PlanTab {
  readonly app: App
  readonly body: Locator
  readonly phases: Locator
  /** The one notice at the top, with the verdict or the ways on. */
  readonly callout: Locator
  /** Whichever of the tab's dialogs is open. */
  readonly dialog: Locator
  readonly #name: string

  constructor(app: App) {
    this.app = app
    this.#name = app.language === 'zh' ? '计划' : 'Plan'
    this.body = app.page.getByRole('region', { name: this.#name, exact: true })
    this.phases = this.body.locator('li[data-state]')
    this.callout = this.body.locator('[data-callout]')
    this.dialog = app.page.getByRole('dialog')
  }

  async show(): Promise<void> {
    await this.app.page.getByRole('tab', { name: this.#name, exact: true }).click()
    await expect(this.body).toBeVisible()
  }

  /** Opens the row of a phase that is done, which is one line unless it needs a look. */
  async open(position: number): Promise<Locator> {
    const row = this.phases.nth(position)
    await expect(row).toHaveAttribute('data-state', 'done')
    const name = row.getByRole('button').first()
    // A row that is open for now stays open only once the user has opened it.
    if ((await name.getAttribute('aria-expanded')) === 'true') await name.click()
    if ((await name.getAttribute('aria-expanded')) === 'false') await name.click()
    await expect(name).toHaveAttribute('aria-expanded', 'true')
    return row
  }

  button(name: string, scope: Locator | Page = this.body): Locator {
    return scope.getByRole('button', { name, exact: true })
  }

  files(list: string): Locator {
    return this.body.getByRole('list', { name: list, exact: true }).getByRole('listitem')
  }
}
