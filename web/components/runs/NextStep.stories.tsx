import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as runs from '../../../test/web/run-fixtures.ts'
import { NextStep } from './NextStep.tsx'

const meta = {
  component: NextStep,
  args: { run: runs.run(runs.waiting), starting: false, onStart: fn(), onPrepare: fn() },
} satisfies Meta<typeof NextStep>

export default meta
type Story = StoryObj<typeof meta>

export const Usual: Story = {}
export const StartingWithANote: Story = { args: { starting: true, note: 'Skip the docs.' } }
