import { Menu, type MenuItemConstructorOptions } from 'electron';

/** The menu that was last shown. Were it collected as garbage while open, it would close, or its items would do nothing. */
const kept: { menu?: Menu } = {};

export function buildPopUpMenu(items: MenuItemConstructorOptions[]): Menu {
  kept.menu = Menu.buildFromTemplate(items);
  return kept.menu;
}
