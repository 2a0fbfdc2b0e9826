import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as changed from '../../../test/web/change-fixtures.ts'
import { FileFrame } from './FileFrame.tsx'

const meta = {
  component: FileFrame,
  args: { file: changed.edited, folded: false, onFold: fn(), onUndo: fn(), children: <p>The lines</p> },
} satisfies Meta<typeof FileFrame>

export default meta
type Story = StoryObj<typeof meta>

export const Open: Story = {}
export const Folded: Story = { args: { folded: true, file: changed.renamed } }
export const SkippedTest: Story = { args: { file: { ...changed.edited, test: 'skipped' } } }
