import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as fixtures from '../../../test/web/fixtures.ts'
import { StrongerModel } from './StrongerModel.tsx'

const meta = {
  component: StrongerModel,
  args: { providers: fixtures.catalog.providers, value: null, onChange: fn() },
} satisfies Meta<typeof StrongerModel>

export default meta
type Story = StoryObj<typeof meta>

export const None: Story = {}
export const Chosen: Story = { args: { value: fixtures.currentModel } }
