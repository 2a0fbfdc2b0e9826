import { expect, type Locator, type Page } from '@playwright/test'
import type { App } from '../dsh/app.ts'

/** The Plan tab of the session that an `App` shows. */
export class PlanTab {
  readonly app: App
  readonly body: Locator
  readonly phases: Locator
  /** Whichever of the tab's dialogs is open. */
  readonly dialog: Locator
  readonly #name: string

  constructor(app: App) {
    this.app = app
    this.#name = app.language === 'zh' ? '计划' : 'Plan'
    this.body = app.page.getByRole('region', { name: this.#name, exact: true })
    this.phases = this.body.locator('li[data-state]')
    this.dialog = app.page.getByRole('dialog')
  }

  async show(): Promise<void> {
    await this.app.page.getByRole('tab', { name: this.#name, exact: true }).click()
    await expect(this.body).toBeVisible()
  }

  button(name: string, scope: Locator | Page = this.body): Locator {
    return scope.getByRole('button', { name, exact: true })
  }

  files(list: string): Locator {
    return this.body.getByRole('list', { name: list, exact: true }).getByRole('listitem')
  }
}
