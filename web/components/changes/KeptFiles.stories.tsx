import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as changed from '../../../test/web/change-fixtures.ts'
import { KeptFiles } from './KeptFiles.tsx'

const meta = {
  component: KeptFiles,
  args: { preview: changed.bringBackPreview, ticked: new Set<string>(), onTick: fn() },
} satisfies Meta<typeof KeptFiles>

export default meta
type Story = StoryObj<typeof meta>

export const Files: Story = {}
export const NothingLeft: Story = { args: { preview: { ...changed.bringBackPreview, files: [] } } }
