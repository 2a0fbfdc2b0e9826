import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as runs from '../../../test/web/run-fixtures.ts'
import { NextStep } from './NextStep.tsx'

const next = { slot: runs.slot(1), model: 'DeepSeek-V4-Pro', note: '', check: '' }

const meta = {
  component: NextStep,
  args: { run: runs.run(runs.waiting), next, starting: false, onStart: fn(), onResume: fn(), onPrepare: fn() },
} satisfies Meta<typeof NextStep>

export default meta
type Story = StoryObj<typeof meta>

export const Usual: Story = {}
export const StartingWithANote: Story = { args: { starting: true, next: { ...next, note: 'Skip the docs.' } } }
