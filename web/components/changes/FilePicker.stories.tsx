import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as changed from '../../../test/web/change-fixtures.ts'
import { FilePicker } from './FilePicker.tsx'

const meta = {
  component: FilePicker,
  args: {
    groups: [{ title: 'To be restored', files: changed.manyFiles(3) }],
    verbOf: () => 'Restore',
    ticked: new Set(['src/backoff.ts', 'src/upload.ts']),
    onTick: fn(),
  },
} satisfies Meta<typeof FilePicker>

export default meta
type Story = StoryObj<typeof meta>

export const Few: Story = {}
export const Searchable: Story = { args: { groups: [{ title: 'To be restored', files: changed.manyFiles(21) }] } }
