package dev.weir.internal.bytecode;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.asm.ClassReader;
import org.springframework.asm.ClassVisitor;
import org.springframework.asm.Handle;
import org.springframework.asm.Label;
import org.springframework.asm.MethodVisitor;
import org.springframework.asm.SpringAsmInfo;

class ClassFileTest {

    /** Between them these have both kinds of switch, wide instructions, long constants, lambdas and catch clauses. */
    @ParameterizedTest
    @ValueSource(
            classes = {
                CompletableFuture.class,
                Pattern.class,
                Collectors.class,
                java.math.BigDecimal.class,
                java.util.GregorianCalendar.class,
                ClassReader.class
            })
    void itFindsTheCallsAndLambdasThatAsmFindsOnTheSameLines(Class<?> type) throws Exception {
        List<String> found = new ArrayList<>();
        for (MethodCode method : ClassFile.methodsOf(type).orElseThrow()) {
            for (int i = 0; i < method.instructions().size(); i++) {
                String place = method.name() + ":" + method.lines().get(i) + " ";
                if (method.instructions().get(i) instanceof Instruction.Call call
                        && !call.owner().isEmpty()) {
                    found.add(place + call.owner() + call.descriptor());
                } else if (method.instructions().get(i) instanceof Instruction.Lambda lambda) {
                    found.add(place + lambda.body() + lambda.descriptor());
                }
            }
        }

        assertThat(found).isNotEmpty().isEqualTo(readWithAsm(type));
    }

    @Test
    void aGeneratedClassHasNoFile() {
        Runnable lambda = () -> {};
        assertThat(ClassFile.methodsOf(lambda.getClass())).isEmpty();
    }

    private static List<String> readWithAsm(Class<?> type) throws Exception {
        List<String> found = new ArrayList<>();
        var visitor = new ClassVisitor(SpringAsmInfo.ASM_VERSION) {
            @Override
            public MethodVisitor visitMethod(int flags, String method, String shape, String generic, String[] thrown) {
                return new MethodVisitor(api) {
                    private int line;

                    @Override
                    public void visitLineNumber(int number, Label start) {
                        line = number;
                    }

                    @Override
                    public void visitMethodInsn(
                            int opcode, String owner, String name, String descriptor, boolean onInterface) {
                        found.add(method + ":" + line + " " + owner + descriptor);
                    }

                    @Override
                    public void visitInvokeDynamicInsn(
                            String name, String descriptor, Handle factory, Object... arguments) {
                        if (factory.getOwner().endsWith("LambdaMetafactory")) {
                            found.add(method + ":" + line + " " + ((Handle) arguments[1]).getName() + descriptor);
                        }
                    }
                };
            }
        };
        new ClassReader(type.getName()).accept(visitor, 0);
        return found;
    }
}
