import type { Meta, StoryObj } from '@storybook/react-vite'
import * as runs from '../../../test/web/run-fixtures.ts'
import { ChangedFiles } from './ChangedFiles.tsx'

const meta = {
  component: ChangedFiles,
  args: { lists: runs.files, running: false },
} satisfies Meta<typeof ChangedFiles>

export default meta
type Story = StoryObj<typeof meta>

export const Usual: Story = {}
export const PartlySeen: Story = {
  args: { running: true, lists: { ...runs.files, asPlanned: [], fileToolsOnly: true, unlisted: 3 } },
}
export const Many: Story = {
  args: { lists: { ...runs.files, unchanged: Array.from({ length: 40 }, (_, index) => `src/${index}.ts`) } },
}
