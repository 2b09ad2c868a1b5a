// luaprofile SCRIPT [ARGUMENT...]: runs a Lua script and writes its profile to stderr.
//
// Lua counts steps itself and calls a hook, so this needs no change to the interpreter.
#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>
#include <perftrack/perftrack.h>
#include <stdlib.h>

enum { kRate = 1000 };

// At random, since a fixed interval would keep in step with the script's loops.
static int DrawInterval(void) { return kRate / 2 + rand() % kRate; }

static void Sample(lua_State* lua, lua_Debug* where) {
  lua_getinfo(lua, "Sln", where);
  // A function has no name of its own, and several may be called by the same one.
  char function[256];
  snprintf(function, sizeof function, "%s (%s:%d)",
           where->name != NULL   ? where->name
           : *where->what == 'm' ? "main chunk"
                                 : "function",
           where->short_src, where->linedefined);
  // The hook cannot see the instruction, so that table stays empty.
  PERFTRACK_VM_SAMPLE(lua_gethookcount(lua), "", function, where->short_src, where->currentline);
  lua_sethook(lua, Sample, LUA_MASKCOUNT, DrawInterval());
}

// At exit, because a script may call os.exit.
static void Dump(void) {
  fflush(stdout);
  perftrack_dump_vm_profile(stderr);
}

int main(int argc, char** argv) {
  lua_State* lua = argc > 1 ? luaL_newstate() : NULL;
  if (lua == NULL) {
    fputs("usage: luaprofile SCRIPT [ARGUMENT...]\n", stderr);
    return 2;
  }
  luaL_openlibs(lua);
  lua_newtable(lua);
  for (int i = 0; i < argc; ++i) {
    lua_pushstring(lua, argv[i]);
    lua_rawseti(lua, -2, i - 1);
  }
  lua_setglobal(lua, "arg");

  atexit(Dump);
  int status = luaL_loadfile(lua, argv[1]);
  if (status == LUA_OK) {
    luaL_checkstack(lua, argc, NULL);
    for (int i = 2; i < argc; ++i) lua_pushstring(lua, argv[i]);
    lua_sethook(lua, Sample, LUA_MASKCOUNT, DrawInterval());
    status = lua_pcall(lua, argc - 2, 0, 0);
  }
  if (status != LUA_OK) {
    fprintf(stderr, "luaprofile: %s\n", lua_isstring(lua, -1) ? lua_tostring(lua, -1) : "an error");
  }
  lua_close(lua);
  return status == LUA_OK ? 0 : 1;
}
